set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# What every C++ target shares. The flags must match for one precompiled header to serve all.
add_library(ibguard_common INTERFACE)
target_include_directories(ibguard_common INTERFACE
  ${PROJECT_SOURCE_DIR}/shared ${PROJECT_BINARY_DIR}/generated)
# GCC 12's optimiser reports these falsely inside std::string and std::optional.
set(false_alarms
  -Wno-array-bounds -Wno-maybe-uninitialized -Wno-restrict -Wno-stringop-overflow
  -Wno-stringop-overread)
target_compile_options(ibguard_common INTERFACE
  -fPIC -ffunction-sections -fdata-sections
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  "$<$<CXX_COMPILER_ID:GNU>:${false_alarms}>"
  $<$<BOOL:${IBGUARD_WERROR}>:-Werror>)
# Every C++ library is compiled in. That halves a program's start-up, and an older libstdc++ or fmt
# on a user's LD_LIBRARY_PATH cannot keep the plugin or the command from loading.
target_link_options(ibguard_common INTERFACE -static-libstdc++ LINKER:--as-needed,--gc-sections)
# The CMake targets of fmt and spdlog would link the shared fmt.
target_include_directories(ibguard_common SYSTEM INTERFACE
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>
  $<TARGET_PROPERTY:spdlog::spdlog,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(ibguard_common INTERFACE
  nlohmann_json::nlohmann_json tl::expected Threads::Threads)

set(IBGUARD_PRECOMPILED_HEADERS
  <algorithm> <chrono> <filesystem> <functional> <future> <map> <memory> <mutex> <optional>
  <ranges> <set> <span> <string> <thread> <variant> <vector>
  <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp> <tl/expected.hpp>)

function(ibguard_use_common target)
  target_link_libraries(${target} PUBLIC ibguard_common)
  if(target STREQUAL ibguard_base)
    target_precompile_headers(${target} PRIVATE ${IBGUARD_PRECOMPILED_HEADERS})
  else()
    target_precompile_headers(${target} REUSE_FROM ibguard_base)
  endif()
endfunction()

# ibguard_library(NAME LIBRARY...): every source under the current folder, as ibguard_NAME.
function(ibguard_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(ibguard_${name} STATIC ${sources})
  ibguard_use_common(ibguard_${name})
  target_link_libraries(ibguard_${name} PUBLIC ${ARGN})
endfunction()

# ibguard_compile_together(TARGET FOLDER...): each folder's sources as one unit, which is several
# times quicker. A program then links all of a folder or none, so its files must need the same
# outside libraries.
function(ibguard_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources ${folder}/*.cpp)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# All that the lab installs, without the unit tests.
add_custom_target(lab_programs)

# ibguard_program(NAME INSTALL_DIR SOURCE...)
function(ibguard_program name destination)
  add_executable(${name} ${ARGN})
  ibguard_use_common(${name})
  target_link_libraries(${name} PRIVATE ibguard_flows)
  add_dependencies(lab_programs ${name})
  install(TARGETS ${name} DESTINATION ${destination})
endfunction()
