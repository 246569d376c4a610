pkg_check_modules(openmpi REQUIRED IMPORTED_TARGET ompi-c)
ibguard_lab_program(mpi_ring mpi_ring.c)
target_link_libraries(mpi_ring PRIVATE PkgConfig::openmpi)

# mpich.pc also lists the libraries that only a static link needs, which are not installed.
find_library(MPICH_LIBRARY mpich REQUIRED)
pkg_get_variable(MPICH_INCLUDE_DIR mpich includedir)
ibguard_lab_program(mpi_ring_mpich mpi_ring.c)
target_include_directories(mpi_ring_mpich SYSTEM PRIVATE ${MPICH_INCLUDE_DIR})
target_link_libraries(mpi_ring_mpich PRIVATE ${MPICH_LIBRARY})
