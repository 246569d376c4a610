ibguard_library(config ibguard_model ibguard_os)
target_link_libraries(ibguard_config PRIVATE PkgConfig::toml)
