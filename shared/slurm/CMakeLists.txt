ibguard_library(slurm ibguard_model ibguard_os)
