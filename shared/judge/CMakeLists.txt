ibguard_library(judge ibguard_model)
ibguard_compile_together(ibguard_judge act doctor mpi node pair record)
