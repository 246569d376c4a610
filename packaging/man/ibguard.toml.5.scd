ibguard.toml(5)

# NAME

ibguard.toml - ibguard's configuration

# SYNOPSIS

/etc/ibguard/ibguard.toml

# DESCRIPTION

ibguard works without this file. Keep it the same on all hosts. A change applies from the next job;
restart *ibguardd*(8) and *ibguardctld*(8) after one to [daemons], [records] or the compute ports.
*ibguard check --config* _FILE_ tries a file out. While a host
cannot read its file, that host's jobs run unchecked.

The file is TOML. Sizes and times need a unit, such as "128 MiB" or "15 s". An unknown key is an
error.

share/ibguard/ibguard.toml, under the installation's prefix, has every key with its default.
share/doc/ibguard/docs/configuration.md explains each.

# EXAMPLE

Watch the whole cluster, but guard the GPU nodes, which must have eight ports:

```
mode = "observe"

[[nodes]]
match = "gpu[001-128]"
mode = "enforce"
ports = 8
min_rate = "400 Gb/s"
```

# SEE ALSO

*ibguard*(1)
