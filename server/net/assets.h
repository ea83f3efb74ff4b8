/* The files that the build puts into the daemon: the viewer, Leaflet and the API's description. */
#ifndef FOG_NET_ASSETS_H
#define FOG_NET_ASSETS_H

#include "base/buffer.h"

struct asset {
    const char *path;
    const char *content_type;
    const char *etag;
    struct bytes body;
};

/* Up to one with no path. */
extern const struct asset assets[];

#endif
