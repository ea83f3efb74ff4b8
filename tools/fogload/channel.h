/* One connection's bytes, over a plain socket or a WebSocket. It tells its line what happens. */
#ifndef FOG_FOGLOAD_CHANNEL_H
#define FOG_FOGLOAD_CHANNEL_H

#include "base/buffer.h"
#include "fogload/address.h"
#include "fogload/network.h"

struct line;

struct channel {
    struct line *line;
    /* Takes all the bytes. False if the connection is of no more use. */
    bool (*send)(struct channel *channel, struct bytes bytes);
    /* Drops what is unsent, and frees the channel. The line hears no more from it. */
    void (*close)(struct channel *channel);
};

/* Each starts to connect, or gives NULL. Neither calls the line before it returns. */
struct channel *channel_open_socket(struct network *network, const struct address *address,
                                    struct line *line, struct fog_error *error);
struct channel *channel_open_websocket(struct network *network, const struct address *address,
                                       struct line *line, struct fog_error *error);

/* What a channel calls. Each may close it. */
void line_opened(struct line *line);
void line_received(struct line *line, struct bytes bytes);
void line_broke(struct line *line, const char *cause);

#endif
