#include "base/buffer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static uint8_t *allocation(const struct buffer *buffer)
{
    return buffer->data == NULL ? NULL : buffer->data - buffer->consumed;
}

static void move_to_front(struct buffer *buffer)
{
    buffer->data = memmove(allocation(buffer), buffer->data, buffer->size);
    buffer->room += buffer->consumed;
    buffer->consumed = 0;
}

static bool grow(struct buffer *buffer, size_t more)
{
    uint8_t *start = allocation(buffer);
    const size_t used = buffer->consumed + buffer->size;
    size_t capacity = used + buffer->room;
    if (more > SIZE_MAX / 2 || !array_grow(&start, &capacity, MAX_OF(used + more, 64U), 1)) {
        return false;
    }
    buffer->data = start + buffer->consumed;
    buffer->room = capacity - used;
    return true;
}

uint8_t *buffer_reserve(struct buffer *buffer, size_t size)
{
    /* Moving only when it frees as much as it copies keeps appends linear. */
    if (buffer->room < size && buffer->data != NULL && buffer->consumed >= buffer->size) {
        move_to_front(buffer);
    }
    if (!buffer->failed && (buffer->room < size || buffer->data == NULL)) {
        buffer->failed = !grow(buffer, size);
    }
    return buffer->failed ? NULL : buffer->data + buffer->size;
}

void buffer_advance(struct buffer *buffer, size_t size)
{
    assert(size <= buffer->room);
    buffer->size += size;
    buffer->room -= size;
}

void buffer_append(struct buffer *buffer, const void *data, size_t size)
{
    uint8_t *end = size == 0 ? NULL : buffer_reserve(buffer, size);
    if (end != NULL) {
        memcpy(end, data, size);
        buffer_advance(buffer, size);
    }
}

void buffer_consume(struct buffer *buffer, size_t size)
{
    assert(size <= buffer->size);
    if (size > 0) {
        buffer->data += size;
        buffer->size -= size;
        buffer->consumed += size;
    }
}

void buffer_free(struct buffer *buffer)
{
    free(allocation(buffer));
    *buffer = (struct buffer){0};
}
