ibguard_library(slurm ibguard_model ibguard_os)
ibguard_compile_together(ibguard_slurm .)
