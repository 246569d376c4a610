ibguard_library(mpi ibguard_model ibguard_os)
target_link_libraries(ibguard_mpi PRIVATE PkgConfig::elf)

# In C and on libc alone, so that no library of ours takes the place of one of the job's.
add_executable(ibguard-mpi-probe probe_program.c)
target_compile_options(ibguard-mpi-probe PRIVATE -Wall -Wextra)
target_link_libraries(ibguard-mpi-probe PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(ibguard_mpi ibguard-mpi-probe)
install(TARGETS ibguard-mpi-probe DESTINATION ${IBGUARD_LIBEXEC_DIR})
