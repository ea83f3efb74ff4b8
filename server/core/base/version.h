#ifndef FOG_BASE_VERSION_H
#define FOG_BASE_VERSION_H

#define FOG_VERSION "0.1.0"

/* Raised only for a change that an older peer would misread. */
#define FOG_PROTOCOL_VERSION 1

#endif
