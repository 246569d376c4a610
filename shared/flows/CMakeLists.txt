ibguard_library(flows ${outside_things})
