set(IBGUARD_SLURM_USER slurm CACHE STRING "SlurmUser, as which both daemons run")
set(IBGUARD_UNIT_DIR lib/systemd/system CACHE PATH "Folder of systemd units")

file(READ systemd/hardening.in HARDENING)
foreach(unit IN ITEMS ibguardd.service ibguardctld.service ibguard-patrol.service)
  configure_file(systemd/${unit}.in ${unit} @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${unit} DESTINATION ${IBGUARD_UNIT_DIR})
endforeach()
install(FILES systemd/ibguard-patrol.timer DESTINATION ${IBGUARD_UNIT_DIR})

file(GLOB examples *.toml *.lua *.yml)
install(FILES ${examples} DESTINATION ${IBGUARD_DATA_DIR})
