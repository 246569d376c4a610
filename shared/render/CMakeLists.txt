ibguard_library(render ibguard_model ibguard_os)
ibguard_compile_together(ibguard_render .)
