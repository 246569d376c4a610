# Config and state keep their places under any prefix: a prefix is often shared by all nodes.
set(IBGUARD_CONFIG_DIR /etc/ibguard CACHE PATH "Folder of ibguard.toml")
set(IBGUARD_LIBEXEC_DIR libexec/ibguard)
set(IBGUARD_PLUGIN_DIR lib/ibguard)
set(IBGUARD_DATA_DIR ${CMAKE_INSTALL_DATADIR}/ibguard)
set(SLURM_PREFIX "" CACHE PATH "Where Slurm is installed, if not with the system")

configure_file(cmake/build_info.hpp.in generated/build_info.hpp @ONLY)
