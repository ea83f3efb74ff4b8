/*
 * A client's stream: takes reports, numbers them as they are first sent, and holds each until it
 * is acknowledged. stream.c takes them in, and delivery.c deals with the daemon.
 */
#ifndef FOG_CLIENT_STREAM_H
#define FOG_CLIENT_STREAM_H

#include <fog.pb-c.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/text.h"
#include "client/c/events.h"
#include "client/c/pace.h"
#include "client/c/parcels.h"
#include "client/c/thinning.h"

enum {
    THINNING_RUSH_EFFORT = 1 << 15, /* For room that is needed at once: about a millisecond. */
};

struct client_stream {
    char name[NAME_SIZE]; /* Empty if there is no stream, or no longer one. */
    struct fog_client_info *info;
    struct client_events *events;
    struct client_pace *pace;
    bool is_closing;

    struct backlog backlog;
    struct parcels parcels;
    size_t limit_reports;
    ARRAY(char *) scenes;
    size_t latest_scene;
    bool may_thin;
    uint64_t next_thinning_report; /* Thinning that found too little waits for fresh reports. */
    size_t owed_effort;
    struct thinning thinning;

    bool is_open; /* Whether the daemon has said where the numbers start. */
    uint64_t epoch;
    uint64_t settled_number; /* The one before the backlog's first. */
    size_t numbered;         /* Reports sent on any connection, whose numbers are thus fixed. */
    size_t sent;             /* Reports sent on this connection. */
    uint64_t daemon_refused;
    uint64_t daemon_outside;
};

/* Leaves the name for the caller to check and fill in. */
void client_stream_init(struct client_stream *stream, const struct fog_options *options,
                        struct fog_client_info *info, struct client_events *events,
                        struct client_pace *pace);
void client_stream_free(struct client_stream *stream);

/* Only samples and teleports have a scene. */
FOG_MUST_USE enum fog_status client_stream_report(struct client_stream *stream,
                                                  enum report_kind kind, const char *scene,
                                                  uint64_t instance,
                                                  const struct fog_sample *samples, size_t count,
                                                  struct fog_error *error);
/* Copies the command, which needs no number. A refusal of it will name `character`. */
FOG_MUST_USE enum fog_status client_stream_command(struct client_stream *stream,
                                                   const Fog__Command *command, int64_t character,
                                                   struct fog_error *error);
FOG_MUST_USE enum fog_status client_stream_close(struct client_stream *stream,
                                                 struct fog_error *error);

/* thinning_work, if it is allowed and worth trying. */
void client_stream_thin(struct client_stream *stream, size_t target, size_t effort);

/* Call after anything but an acknowledgement has shortened the backlog. */
void client_stream_count_thinned(struct client_stream *stream);

/* Appends what is due until `out` holds `enough_bytes`, so the backlog is never copied whole. */
void client_stream_write(struct client_stream *stream, struct buffer *out, size_t enough_bytes);

/* A failure of either means that the stream cannot go on. */
FOG_MUST_USE enum fog_status client_stream_welcome(struct client_stream *stream,
                                                   const Fog__Welcome *welcome,
                                                   struct fog_error *error);
FOG_MUST_USE enum fog_status client_stream_acknowledge(struct client_stream *stream,
                                                       const Fog__Ack *ack,
                                                       struct fog_error *error);

void client_stream_refuse(struct client_stream *stream, const Fog__Refusal *refusal);
void client_stream_expire(struct client_stream *stream, const struct fog_error *cause);

#endif
