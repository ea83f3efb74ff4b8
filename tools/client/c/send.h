/* Wraps a body in a ClientMessage and appends its frame: CLIENT_SEND(out, PING, ping, &ping). */
#ifndef FOG_CLIENT_SEND_H
#define FOG_CLIENT_SEND_H

#include "wire/frame.h"

#define CLIENT_SEND(out, CASE, member, body)                                                       \
    do {                                                                                           \
        Fog__ClientMessage wrapper = FOG__CLIENT_MESSAGE__INIT;                                    \
        wrapper.body_case = FOG__CLIENT_MESSAGE__BODY_##CASE;                                      \
        wrapper.member = (body);                                                                   \
        frame_write(out, &wrapper.base);                                                           \
    } while (0)

#endif
