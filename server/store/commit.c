#include "engine/record.h"
#include "store/audit.h"
#include "store/rows.h"
#include "store/store.h"
#include "store/suspects.h"

static void append_journal(struct database *database, const struct commit *commit)
{
    const struct bytes records = buffer_bytes(&commit->records);
    struct query insert = database_query(database, "INSERT INTO journal VALUES (?, ?, ?)");
    query_bind_unsigned(&insert, commit->counters.record);
    query_bind(&insert, row_checksum((int64_t)commit->counters.record, records));
    query_bind_bytes(&insert, records);
    query_run(&insert);
}

static void trim_journal(struct database *database, uint64_t last_needless_record)
{
    struct query trim = database_query(database, "DELETE FROM journal WHERE last_record <= ?");
    query_bind_unsigned(&trim, last_needless_record);
    query_run(&trim);
}

static void append_award(struct database *database, const struct award *award)
{
    struct query insert = database_query(
        database, "INSERT INTO award VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    query_bind_unsigned(&insert, award->position);
    query_bind_unsigned(&insert, award->previous);
    query_bind(&insert, award->character);
    query_bind(&insert, award->kind);
    query_bind(&insert, award->resets);
    query_bind_unsigned(&insert, award->ordinal);
    query_bind(&insert, award->xp);
    query_bind(&insert, award->total_xp);
    query_bind(&insert, award->tier);
    row_bind_place(&insert, &award->place);
    query_run(&insert);
}

static void save_streams(struct database *database, const struct commit *commit)
{
    for (size_t i = 0; i < commit->ended_streams.count; i++) {
        struct query delete = database_query(database, "DELETE FROM stream WHERE id = ?");
        query_bind_unsigned(&delete, commit->ended_streams.items[i]);
        query_run(&delete);
    }
    for (size_t i = 0; i < commit->streams.count; i++) {
        const struct stream_summary *stream = &commit->streams.items[i];
        struct query save =
            database_query(database, "REPLACE INTO stream VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
        query_bind_unsigned(&save, stream->id);
        query_bind_text(&save, stream->subject);
        query_bind_text(&save, stream->name);
        query_bind_unsigned(&save, stream->tally.number);
        query_bind_unsigned(&save, stream->tally.refused);
        query_bind_unsigned(&save, stream->tally.outside);
        query_bind(&save, stream->seen_ms);
        query_bind(&save, stream->is_closed);
        query_run(&save);
    }
}

static void save_counters(struct database *database, const struct counters *counters)
{
    struct query save = database_query(
        database,
        "UPDATE realm SET last_record = ?, last_award = ?, last_stream = ?, last_epoch = ?");
    query_bind_unsigned(&save, counters->record);
    query_bind_unsigned(&save, counters->award);
    query_bind_unsigned(&save, counters->stream);
    query_bind_unsigned(&save, counters->epoch);
    query_run(&save);
}

/* 0 if the map is not stored. */
static int64_t find_map(struct database *database, int64_t owner, uint32_t scene, uint32_t floor)
{
    struct query find =
        database_query(database, "SELECT id FROM map WHERE owner = ? AND scene = ? AND floor = ?");
    query_bind(&find, owner);
    query_bind(&find, scene);
    query_bind(&find, floor);
    const int64_t id = query_next(&find) ? query_integer(&find) : 0;
    query_finish(&find);
    return id;
}

static void delete_blocks(struct database *database, int64_t first_id, int64_t last_id)
{
    struct query delete = database_query(database, "DELETE FROM block WHERE id BETWEEN ? AND ?");
    query_bind(&delete, first_id);
    query_bind(&delete, last_id);
    query_run(&delete);
}

static void set_aside(struct database *database, const struct damage *damage, int64_t time_ms)
{
    const int64_t map_id = find_map(database, damage->character, damage->scene, damage->floor);
    const int64_t id =
        damage->number < 0 ? -1 : row_block_id(map_id, damage->plane, (uint32_t)damage->number);
    struct query keep =
        database_query(database, "INSERT INTO set_aside VALUES (NULL, ?, ?, ?, ?, ?, ?,"
                                 " (SELECT CAST(cells AS BLOB) FROM block WHERE id = ?))");
    query_bind(&keep, time_ms);
    query_bind(&keep, damage->character);
    query_bind(&keep, damage->scene);
    query_bind(&keep, damage->floor);
    query_bind(&keep, damage->plane);
    query_bind(&keep, damage->number);
    query_bind(&keep, id);
    query_run(&keep);
    delete_blocks(database, id, id);
}

static void save_character(struct database *database, const struct character_summary *character)
{
    struct query save = database_query(
        database, "REPLACE INTO character VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    query_bind(&save, character->id);
    query_bind(&save, character->xp);
    query_bind_unsigned(&save, character->last_award);
    query_bind_unsigned(&save, character->saved_record);
    query_bind_unsigned(&save, character->trail.stream);
    query_bind_unsigned(&save, character->trail.previous_stream);
    query_bind(&save, character->trail.is_unbroken);
    row_bind_place(&save, &character->trail.place);
    query_run(&save);
}

static void save_progress(struct database *database, const struct saved_progress *saved)
{
    struct query save = database_query(database, "REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?)");
    query_bind(&save, saved->character);
    query_bind(&save, saved->progress.scene);
    query_bind(&save, saved->progress.resets);
    query_bind(&save, saved->progress.xp);
    query_bind_unsigned(&save, saved->progress.ground_awards);
    query_bind_real(&save, saved->progress.paid_area);
    query_run(&save);
}

static void save_leash(struct database *database, const struct saved_leash *saved)
{
    const struct bytes bytes = record_pack_leash(&saved->leash);
    struct query save = database_query(database, "REPLACE INTO leash VALUES (?, ?, ?)");
    query_bind(&save, saved->character);
    query_bind(&save, row_checksum(saved->character, bytes));
    query_bind_bytes(&save, bytes);
    query_run(&save);
}

/* Returns the map's id. */
static int64_t save_map_row(struct database *database, const struct saved_map *saved)
{
    const struct map_summary *map = &saved->summary;
    const int64_t id = find_map(database, saved->character, map->scene, map->floor);
    struct query save = database_query(
        database, id != 0
                      ? "UPDATE map SET epoch = ?, revision = ?, sample_time_ms = ?,"
                        " walked_coverage = ?, given_coverage = ? WHERE id = ?"
                      : "INSERT INTO map (epoch, revision, sample_time_ms, walked_coverage,"
                        " given_coverage, owner, scene, floor) VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    query_bind_unsigned(&save, map->epoch);
    query_bind_unsigned(&save, map->revision);
    query_bind(&save, map->sample_time_ms);
    query_bind_unsigned(&save, map->coverage[PLANE_WALKED]);
    query_bind_unsigned(&save, map->coverage[PLANE_GIVEN]);
    query_bind(&save, id != 0 ? id : saved->character);
    if (id == 0) {
        query_bind(&save, map->scene);
        query_bind(&save, map->floor);
    }
    query_run(&save);
    return id != 0 ? id : sqlite3_last_insert_rowid(database->connection);
}

static void save_block(struct database *database, int64_t id, struct bytes cells)
{
    struct query save = database_query(database, "REPLACE INTO block VALUES (?, ?, ?)");
    query_bind(&save, id);
    query_bind(&save, row_checksum(id, cells));
    query_bind_bytes(&save, cells);
    query_run(&save);
}

static void save_maps(struct database *database, const struct commit *commit)
{
    const struct packed_block *block = commit->blocks.blocks.items;
    const uint8_t *cells = commit->blocks.bytes.data;
    for (size_t i = 0; i < commit->maps.count; i++) {
        const struct saved_map *saved = &commit->maps.items[i];
        const int64_t map_id = save_map_row(database, saved);
        for (enum plane plane = 0; plane < PLANE_COUNT; plane++) {
            if (saved->is_wholly_explored[plane]) {
                delete_blocks(database, row_block_id(map_id, plane, 0),
                              row_block_id(map_id, plane, LAST_BLOCK_NUMBER));
            }
            for (size_t left = saved->block_counts[plane]; left > 0; left--, block++) {
                save_block(database, row_block_id(map_id, plane, block->number),
                           (struct bytes){cells, block->size});
                cells += block->size;
            }
        }
    }
}

void store_commit(struct database *writer, struct commit *commit)
{
    database_begin(writer);
    if (commit->characters.count > 0) {
        trim_journal(writer, commit->last_needless_record);
    }
    if (commit->records.size > 0 && commit->counters.record > commit->last_needless_record) {
        append_journal(writer, commit);
    }
    for (size_t i = 0; i < commit->awards.count; i++) {
        append_award(writer, &commit->awards.items[i]);
    }
    for (size_t i = 0; i < commit->audit.count; i++) {
        audit_append(writer, &commit->audit.items[i]);
    }
    for (size_t i = 0; i < commit->evidence.count; i++) {
        suspects_add(writer, &commit->evidence.items[i]);
    }
    save_streams(writer, commit);
    save_counters(writer, &commit->counters);

    for (size_t i = 0; i < commit->damage.count; i++) {
        set_aside(writer, &commit->damage.items[i], commit->time_ms);
    }
    for (size_t i = 0; i < commit->characters.count; i++) {
        save_character(writer, &commit->characters.items[i]);
    }
    for (size_t i = 0; i < commit->progress.count; i++) {
        save_progress(writer, &commit->progress.items[i]);
    }
    for (size_t i = 0; i < commit->leashes.count; i++) {
        save_leash(writer, &commit->leashes.items[i]);
    }
    save_maps(writer, commit);
    if (database_end(writer, &commit->error) != FOG_OK) {
        error_prefix(&commit->error, "a commit failed: ");
    }
}
