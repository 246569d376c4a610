// How a SPANK plugin that was built for Slurm 21.08 presents itself.
const char plugin_name[] = "ibguard";
const char plugin_type[] = "spank";
const unsigned int plugin_version = 21 << 16 | 8 << 8;
