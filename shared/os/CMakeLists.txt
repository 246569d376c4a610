ibguard_library(os ibguard_base)
target_link_libraries(ibguard_os PRIVATE spdlog::spdlog ${CMAKE_DL_LIBS})
