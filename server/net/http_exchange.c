#include "net/http_exchange.h"

#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static bool write_head(struct lws *wsi, const struct http_response *response, size_t body_bytes)
{
    const char *const headers[][2] = {
        {"content-type:", response->content_type},
        {"allow:", response->allow},
        {"cache-control:", "no-store"},
        {"x-content-type-options:", "nosniff"},
        {"connection:", "close"},
    };
    uint8_t head[LWS_PRE + 1024];
    uint8_t *at = head + LWS_PRE;
    uint8_t *end = head + sizeof head;
    if (lws_add_http_header_status(wsi, response->status, &at, end) != 0 ||
        lws_add_http_header_content_length(wsi, body_bytes, &at, end) != 0) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        const char *value = headers[i][1];
        if (value != NULL &&
            lws_add_http_header_by_name(wsi, (const uint8_t *)headers[i][0], (const uint8_t *)value,
                                        (int)strlen(value), &at, end) != 0) {
            return false;
        }
    }
    return lws_finalize_write_http_header(wsi, head + LWS_PRE, &at, end) == 0;
}

bool http_exchange(struct http_server *server, struct lws *wsi)
{
    char *path;
    int path_bytes;
    const int method = lws_http_get_uri_and_method(wsi, &path, &path_bytes);
    char *text = NULL;
    size_t size = 0;
    FILE *body = method < 0 ? NULL : open_memstream(&text, &size);
    if (body == NULL) {
        return false;
    }
    /* lws_write may use the bytes in front of what it is given. */
    fprintf(body, "%*s", (int)LWS_PRE, "");

    const bool is_head = lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI) > 0;
    const struct http_request request = {path, is_head || method == LWSHUMETH_GET};
    struct http_response response = {
        .status = HTTP_STATUS_OK, .content_type = "text/plain; charset=utf-8", .body = body};
    server->answer(server, &request, &response);

    const bool is_whole = ferror(body) == 0;
    const bool is_written =
        fclose(body) == 0 && is_whole && write_head(wsi, &response, size - LWS_PRE) &&
        (is_head ||
         lws_write(wsi, (uint8_t *)text + LWS_PRE, size - LWS_PRE, LWS_WRITE_HTTP_FINAL) >= 0);
    free(text);
    return is_written && lws_partial_buffered(wsi);
}
