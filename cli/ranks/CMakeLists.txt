ibguard_program(ibguard-probe-ranks ${IBGUARD_LIBEXEC_DIR}
  main.cpp pmix_group.cpp ../output.cpp ../probe_output.cpp)
target_link_libraries(ibguard-probe-ranks PRIVATE PkgConfig::pmix)
