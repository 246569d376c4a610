ibguard-prolog(8)

# NAME

ibguard-prolog, ibguard-epilog - ibguard's Prolog and Epilog for Slurm

# DESCRIPTION

slurmd runs these as root. They take no arguments, log to syslog, end by ibguard's deadline and
always exit with 0.

*ibguard-prolog* checks its node's adapters and memlock limit and, in a multi-node job, tests verbs
with one partner. It reports a failure to *ibguardctld*(8), and waits while that drains the node or
moves the job.

*ibguard-epilog* sends the node's share of the job's record.

*ibguard doctor* prints the lines that slurm.conf and plugstack.conf need.

# FILES

_/run/ibguard/_
	What the prolog leaves for the plugin and the epilog.

_/var/lib/ibguard/_
	The node's baseline and port history.

# SEE ALSO

*ibguard*(1), *ibguard.toml*(5), *slurm.conf*(5), *spank*(8)
