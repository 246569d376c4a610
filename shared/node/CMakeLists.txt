ibguard_library(node ibguard_model ibguard_os)
