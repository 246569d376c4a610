ibguard_program(ibguard-probe-ranks ${IBGUARD_LIBEXEC_DIR}
  main.cpp pmix_group.cpp ../output.cpp ../probe_output.cpp)
target_link_libraries(ibguard-probe-ranks PRIVATE PkgConfig::pmix)
# pmix.pc has its own -rpath, which a package could not turn off.
set_target_properties(PkgConfig::pmix PROPERTIES INTERFACE_LINK_OPTIONS "")
set_target_properties(ibguard-probe-ranks PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
