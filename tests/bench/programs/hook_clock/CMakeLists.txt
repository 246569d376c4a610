ibguard_lab_plugin(hook_clock_before hook_clock.c)
ibguard_lab_plugin(hook_clock_after hook_clock.c)
target_compile_definitions(hook_clock_after PRIVATE IS_AFTER)
target_link_libraries(hook_clock_after PRIVATE ${CMAKE_DL_LIBS})
