ibguard_library(meter ibguard_model ibguard_os)
target_link_libraries(ibguard_meter PRIVATE PkgConfig::bpf)

find_program(BPF_COMPILER NAMES clang-16 clang REQUIRED)
set(object ${CMAKE_CURRENT_BINARY_DIR}/packet_counter.bpf.o)
list(TRANSFORM bpf_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE libbpf_includes)
# The BPF target does not know where the host keeps <asm/types.h>. libbpf needs -g for the maps.
add_custom_command(OUTPUT ${object}
  COMMAND ${BPF_COMPILER} -target bpf -O2 -g -Wall -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.
    -fdebug-compilation-dir=. ${libbpf_includes} -idirafter /usr/include/${CMAKE_LIBRARY_ARCHITECTURE}
    -c ${CMAKE_CURRENT_SOURCE_DIR}/packet_counter.bpf.c -o ${object}
  DEPENDS packet_counter.bpf.c packet_counter_map.h VERBATIM)

set(embedded ${PROJECT_BINARY_DIR}/generated/packet_counter_object.inc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${object} -DOUTPUT=${embedded}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${object} embed.cmake VERBATIM)
target_sources(ibguard_meter PRIVATE ${embedded})
