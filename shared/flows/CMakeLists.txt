list(TRANSFORM libraries PREPEND ibguard_)
ibguard_library(flows ${libraries})
