ibguard(1)

# NAME

ibguard - check and record the RDMA fabric of a Slurm cluster

# SYNOPSIS

*ibguard* _COMMAND_ [*--json*] [_OPTION_...]

# DESCRIPTION

ibguard keeps Slurm jobs off dead or slow InfiniBand and RoCE links, and says when MPI fell back to
TCP. This command runs the checks that guard each job, and reads the records. Every command takes
*--json* and *--help*.

# COMMANDS FOR ANYONE

*check* [_NODE_OPTION_...]
	Judge this node's adapters. It never changes Slurm. Run as root, it keeps the node's history.

*mpi* [*--* _PROGRAM_ [_ARGUMENT_...]]
	Say which transport this environment's MPI would use here, why, and the fix. _PROGRAM_ may be an
	mpirun command, and is not run.

*probe* [*--deep*]
	Under *srun --mpi=pmix* or *mpirun*, test the paths between the job's nodes. *--deep* also
	measures latency and bandwidth.

*job* _ID_
	Show which fabric a job used. _ID_ is such as 1234, 1234\_5 or 1234+1.

*drained*
	List the nodes that ibguard drained and the jobs that it holds, with evidence and remedy.

*snapshot* [_FOLDER_]
	Record this node for *check --sysroot*.

# COMMANDS FOR ADMINS

*doctor* [_HOSTLIST_]
	Check how ibguard is wired into the running Slurm, here and on every node that is up, and say
	what to add or change.

*probe* [*--deep*] _HOSTLIST_
	Test pairs of these nodes through their *ibguardd*(8), and name the bad end.

*report* [*--since* _TIME_] [*--until* _TIME_] [*--format* _FORMAT_]
	Sum up the site's fabric use and drains. _TIME_ is a date or an age such as 30d; the default is
	the last 7 days. _FORMAT_ is table, json, csv, html or prometheus.

*accept* [_NODE_OPTION_...]
	Take this node's hardware today as normal.

*learn* [_NODE_OPTION_...] [_HOSTLIST_]
	Print profiles for *ibguard.toml*(5), from these nodes' baselines or from this node.

*patrol*
	Check this node between jobs, so that it leaves service or returns. ibguard-patrol.timer runs it.

# NODE OPTIONS

*--config* _FILE_
	Read this config file, not the site's.

*--state* _FOLDER_
	Keep the baseline and history here.

*--sysroot* _FOLDER_
	Judge a recording. No device is opened.

*--node* _NAME_
	With *--sysroot*, use this node's profile.

# JOB OPTIONS

ibguard's plugin adds these to *sbatch*(1), *salloc*(1) and *srun*(1).

*--require-ib*[=_MIN_RATE_]
	The job gets nodes with working RDMA, of at least this rate, such as 200G. Each multi-node MPI
	step runs on RDMA or stops with the reason.

*--ib-check*=quick|deep
	With deep, latency and bandwidth are measured before the job starts.

*--ib-fallback*=warn|stop
	What to do with a step whose ranks keep talking over TCP. The default is warn.

# EXIT STATUS

0 pass, 1 warn, 2 fail, 3 could not check. *job*, *report* and *drained* exit with 0 whenever they
can answer.

# ENVIRONMENT

*SLURM_CONF*
	Where slurm.conf is.

*NO_COLOR*
	Turns colour off.

# SEE ALSO

*ibguard.toml*(5), *ibguardd*(8), *ibguardctld*(8), *ibguard-prolog*(8), and the manual in
share/doc/ibguard/ under the installation's prefix.
