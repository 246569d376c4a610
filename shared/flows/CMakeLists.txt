list(TRANSFORM libraries PREPEND ibguard_)
ibguard_library(flows ${libraries})
ibguard_compile_together(ibguard_flows act doctor pair)
