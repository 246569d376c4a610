ibguard_library(os ibguard_base)
target_link_libraries(ibguard_os PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(ibguard_os PRIVATE SPDLOG_FMT_EXTERNAL)
