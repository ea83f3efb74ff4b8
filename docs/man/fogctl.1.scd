fogctl(1) "fogd @VERSION@"

# NAME

fogctl - query and operate a fogd

# SYNOPSIS

*fogctl* [_OPTION_...] _COMMAND_ ...

# DESCRIPTION

fogctl reaches *fogd*(8) through the admin socket in its data folder, or over
the network with *--connect* and a token. Beside an installed service,
*sudo fogctl status* needs no options.

Options may stand before or after the command. People get tables, and *--json*
prints one JSON value. Errors go to standard error.

# OPTIONS

@options fogctl

# COMMANDS

@commands fogctl

# ENVIRONMENT

*FOG_DATA*
	The data folder, in place of *--data*.

*FOG_TOKEN*
	The token for *--connect*, in place of *--token-file*.

# EXIT STATUS

0 for success, 1 for failure, 2 for wrong usage.

# EXAMPLES

Replay a trace, and draw what character 1 explored:

```
sudo fogctl ingest run.csv --scene demo
sudo fogctl export 1 --scene demo --format minimap -o map.png
```

# SEE ALSO

*fogd*(8), *fogd.ini*(5), *fogload*(1)
