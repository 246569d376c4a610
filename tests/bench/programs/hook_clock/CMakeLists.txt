foreach(side IN ITEMS before after)
  add_library(hook_clock_${side} MODULE hook_clock.c)
  set_target_properties(hook_clock_${side} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lab-bin)
  target_include_directories(hook_clock_${side} SYSTEM PRIVATE ${SLURM_INCLUDE_DIR})
  add_dependencies(lab_programs hook_clock_${side})
endforeach()
target_compile_definitions(hook_clock_after PRIVATE IS_AFTER)
target_link_libraries(hook_clock_after PRIVATE ${CMAKE_DL_LIBS})
