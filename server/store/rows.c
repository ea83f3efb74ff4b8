#include "store/rows.h"

#include <zlib.h>

int64_t row_checksum(int64_t key, struct bytes bytes)
{
    const uLong start = crc32_z(0, (const Bytef *)&key, sizeof key);
    return (int64_t)(bytes.size ? crc32_z(start, bytes.data, bytes.size) : start);
}

void row_bind_place(struct query *query, const struct place *place)
{
    query_bind(query, place->scene);
    query_bind(query, place->floor);
    query_bind_unsigned(query, place->instance);
    query_bind(query, place->time_ms);
    query_bind_real(query, place->x);
    query_bind_real(query, place->y);
    query_bind_real(query, place->z);
}

struct place row_read_place(struct query *query)
{
    struct place place;
    place.scene = query_small(query);
    place.floor = query_small(query);
    place.instance = query_unsigned(query);
    place.time_ms = query_integer(query);
    place.x = (float)query_real(query);
    place.y = (float)query_real(query);
    place.z = (float)query_real(query);
    return place;
}
