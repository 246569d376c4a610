find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

# Tests are not optimised, which halves their build time; the code they call is.
add_library(test_support STATIC support/main.cpp support/temporary_directory.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC IBGUARD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC -O0)
target_link_libraries(test_support PUBLIC ibguard_flows GTest::gmock ${RAPIDCHECK_LIBRARY})
target_precompile_headers(test_support PRIVATE ${IBGUARD_PRECOMPILED_HEADERS} <gmock/gmock.h>)

# Each folder of unit/ is one program, FOLDER_test.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(suite IN LISTS suites)
  file(GLOB sources CONFIGURE_DEPENDS unit/${suite}/*.cpp)
  add_executable(${suite}_test ${sources})
  set_target_properties(${suite}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${suite}_test PRIVATE test_support)
  target_precompile_headers(${suite}_test REUSE_FROM test_support)
  ibguard_compile_together(${suite}_test unit/${suite})
  add_test(NAME ${suite} COMMAND ${suite}_test --gtest_brief=1)
endforeach()

# ibguard_lab_program(NAME SOURCE...): a program that the lab installs on every host's PATH.
function(ibguard_lab_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lab-bin)
  add_dependencies(lab_programs ${name})
endfunction()

# ibguard_lab_plugin(NAME SOURCE...): a SPANK plugin, as /usr/local/bin/NAME.so there.
function(ibguard_lab_plugin name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lab-bin)
  target_include_directories(${name} SYSTEM PRIVATE ${SLURM_INCLUDE_DIR})
  add_dependencies(lab_programs ${name})
endfunction()

# Programs that the lab's tests, the benchmarks and the fuzzer run.
file(GLOB helpers CONFIGURE_DEPENDS */programs/*/CMakeLists.txt)
foreach(helper IN LISTS helpers)
  get_filename_component(folder ${helper} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
