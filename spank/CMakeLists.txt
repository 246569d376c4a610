file(GLOB plugin_sources CONFIGURE_DEPENDS *.cpp)
add_library(ibguard_plugin MODULE ${plugin_sources})
ibguard_use_common(ibguard_plugin)
target_include_directories(ibguard_plugin SYSTEM PRIVATE ${SLURM_INCLUDE_DIR})
target_link_libraries(ibguard_plugin PRIVATE ibguard_flows)
target_link_options(ibguard_plugin PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# DEFINE_SYMBOL would make the flags differ from the precompiled header's.
set_target_properties(ibguard_plugin PROPERTIES
  PREFIX "" OUTPUT_NAME ibguard DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(lab_programs ibguard_plugin)
install(TARGETS ibguard_plugin DESTINATION ${IBGUARD_PLUGIN_DIR})

file(GLOB step_sources CONFIGURE_DEPENDS step/*.cpp)
ibguard_program(ibguard-step ${IBGUARD_LIBEXEC_DIR} ${step_sources})
