ibguard_library(model ibguard_base)
ibguard_compile_together(ibguard_model .)
