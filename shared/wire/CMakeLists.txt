ibguard_library(wire ibguard_model ibguard_os)
target_include_directories(ibguard_wire SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
target_link_libraries(ibguard_wire PRIVATE PkgConfig::munge)
