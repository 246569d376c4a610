ibguard_library(verbs ibguard_model ibguard_os)
target_link_libraries(ibguard_verbs PRIVATE PkgConfig::ibverbs)
ibguard_compile_together(ibguard_verbs .)
