libfog(3) "fogd @VERSION@"

# NAME

libfog - report positions to a fogd, and mirror its signed maps

# SYNOPSIS

```
#include <fog.h>

cc game.c $(pkg-config --cflags --libs fog)
```

# DESCRIPTION

A *fog_client* holds a conversation with *fogd*(8), and a *fog_socket* connects
one. Each frame, call *fog_report*(), then *fog_socket_poll*(), then
*fog_next_event*() until it returns NULL. The library reconnects and resends by
itself, and blocks only when asked to.

Nothing takes a lock: use a client, its socket and its maps from one thread at a
time. Text is UTF-8, and whatever you pass in is copied. Zero a struct that
starts with _size_, and set _size_ to its sizeof.

*fog_version*() gives the library's version.

# RETURN VALUE

A function that can fail returns *FOG_OK* or a status, which *fog_status_name*()
turns into a stable word. It also fills in its _error_, unless that is NULL.

# INTERFACE

@header tools/client/c/fog.h

# SEE ALSO

*fogd*(8), *fogctl*(1), and _client-c.md_ in _@DATADIR@/doc/fogd_
