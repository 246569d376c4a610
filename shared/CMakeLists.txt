set(libraries base model os judge config node verbs wire mpi meter slurm store render)
foreach(library IN LISTS libraries ITEMS flows)
  add_subdirectory(${library})
endforeach()
