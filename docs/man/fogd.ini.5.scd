fogd.ini(5) "fogd @VERSION@"

# NAME

fogd.ini - the scenes and rules of a fogd

# SYNOPSIS

_@SYSCONFDIR@/fogd/fogd.ini_

# DESCRIPTION

@markdown docs/config.md

# SEE ALSO

*fogd*(8), *fogctl*(1)
