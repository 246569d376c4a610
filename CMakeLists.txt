cmake_minimum_required(VERSION 3.20)
project(ibguard VERSION 0.1.0 LANGUAGES C CXX)

option(IBGUARD_TESTS "Build the tests and benchmarks" OFF)
option(IBGUARD_WERROR "Treat compiler warnings as errors" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Paths.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(shared)
foreach(part IN ITEMS cli daemons prologue epilogue spank packaging)
  add_subdirectory(${part})
endforeach()

if(IBGUARD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
