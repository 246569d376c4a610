ibguard_library(base)
# Leaves every function of fmt in the object, for the other sources to call.
set_source_files_properties(fmt_library.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
  "-O1;-fkeep-inline-functions;-fno-inline")
