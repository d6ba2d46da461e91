#include "apply/request.h"

#include "base/error.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

#define MESSAGE_LIMIT ((gsize)256 << 10)

static const char *const request_names[] = {"hello", "apply",  "finish",    "roll-back",
                                            "undo",  "reopen", "take-back", NULL};
static const char *const reply_names[] = {"log", "done", "failed", NULL};

OCS_DEFINE_RECORD(OcsRequest, ocs_request, OCS_ENUM(OcsRequest, kind, request_names), OCS_STRING(OcsRequest, run),
                  OCS_RECORD(OcsRequest, step, ocs_step), OCS_RECORDS(OcsRequest, working, ocs_device),
                  OCS_STRING(OcsRequest, useless));

OCS_DEFINE_RECORD(OcsReply, ocs_reply, OCS_ENUM(OcsReply, kind, reply_names),
                  OCS_ENUM(OcsReply, error, ocs_error_names), OCS_STRING(OcsReply, text));

gboolean ocs_send_record(OcsConnection *connection, const void *record)
{
    g_autoptr(json_t) json = ocs_record_to_json(record);
    char *line = json_dumps(json, JSON_COMPACT);
    const gboolean sent =
        ocs_connection_write(connection, line, strlen(line)) && ocs_connection_write(connection, "\n", 1);
    free(line);
    return sent;
}

void *ocs_receive_record(OcsConnection *connection, const OcsRecordType *type, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    /* Byte by byte, so that nothing of the next message is taken. Messages are few and short. */
    for (char byte = 0; byte != '\n'; g_string_append_c(line, byte)) {
        if (ocs_connection_read(connection, &byte, 1) == 0)
            return NULL;
        if (line->len >= MESSAGE_LIMIT) {
            ocs_fail(error, OCS_ERROR_REFUSED, _("The message is too long."));
            return NULL;
        }
    }
    g_autoptr(json_t) json = json_loadb(line->str, line->len, JSON_REJECT_DUPLICATES, NULL);
    return ocs_record_from_json(type, json, error);
}
