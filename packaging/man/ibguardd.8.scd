ibguardd(8)

# NAME

ibguardd - ibguard's node daemon

# SYNOPSIS

*ibguardd* [*--help* | *--version*]

# DESCRIPTION

*ibguardd* runs on each compute node. It is the far end of other nodes' pair checks, checks its node
when *ibguardctld*(8) asks, and delivers the records that the node kept while that was unreachable.
While it is down, jobs run and the node's pairs go untested.

Start it as root, and it becomes Slurm's SlurmUser. It stays in the foreground, logs to syslog, and
listens on TCP port 6831 for requests from root or SlurmUser, proven by munge.

# FILES

_/etc/ibguard/ibguard.toml_
	See *ibguard.toml*(5).

_/var/spool/ibguard/_
	Messages that wait for *ibguardctld*.

# SEE ALSO

*ibguard*(1), *ibguard-prolog*(8)
