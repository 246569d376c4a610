ibguard_library(config ibguard_model ibguard_os)
target_include_directories(ibguard_config SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_compile_definitions(ibguard_config PRIVATE TOML_HEADER_ONLY=0)
