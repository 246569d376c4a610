ibguard_lab_plugin(old_plugin old_plugin.c)
