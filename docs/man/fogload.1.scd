fogload(1) "fogd @VERSION@"

# NAME

fogload - measure how much movement a fogd can take

# SYNOPSIS

*fogload* *--data* _DIR_ *--scene* _S_ [_OPTION_...]

*fogload* *--connect* _URL_ *--token-file* _FILE_ *--scene* _S_ [_OPTION_...]

# DESCRIPTION

fogload reports moving characters to *fogd*(8), as a game server would, and
measures how fast they are acknowledged. They earn real maps and XP, so use a
test realm.

Latency runs from when a sample was due to its acknowledgement, so a daemon that
stalls is charged for every sample that it held up. Ctrl-C ends a run early,
with its summary.

# OPTIONS

Defaults are in parentheses.

@options fogload

# EXIT STATUS

0 if there were no errors, 1 if there were or it could not run, 2 for wrong
usage.

# EXAMPLES

The latency that 10,000 characters would see:

```
fogload --data test-realm --scene demo --characters 10000 --rate 5
```

# SEE ALSO

*fogd*(8), *fogctl*(1)
