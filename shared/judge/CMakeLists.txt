ibguard_library(judge ibguard_model)
