ibguard_library(model ibguard_base)
