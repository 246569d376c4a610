ibguardctld(8)

# NAME

ibguardctld - ibguard's controller daemon

# SYNOPSIS

*ibguardctld* [*--help* | *--version*]

# DESCRIPTION

*ibguardctld* runs beside slurmctld. It is the only part of ibguard that drains nodes, requeues jobs
or writes accounting, and it keeps all records and baselines. While it is down, jobs run, nothing is
drained, and nodes keep their records for later.

Start it as root, and it becomes Slurm's SlurmUser. It stays in the foreground, logs to syslog, and
listens on TCP port 6830 for requests proven by munge.

# FILES

_/etc/ibguard/ibguard.toml_
	See *ibguard.toml*(5).

_/var/lib/ibguardctld/ibguard.db_
	Records, baselines and actions, in SQLite.

# SEE ALSO

*ibguard*(1), *ibguardd*(8)
