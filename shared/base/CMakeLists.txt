ibguard_library(base)
