ibguard_library(node ibguard_model ibguard_os)
ibguard_compile_together(ibguard_node .)
