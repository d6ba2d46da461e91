#include "probe/channel.h"

#include "probe/system.h"

#include <stdlib.h>
#include <string.h>

json_t *probe_text(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *at = ascii; *at; at++) {
        if ((unsigned char)*at > 127)
            *at = '?';
    }
    string = json_string(ascii);
    free(ascii);
    return string;
}

static void send_message(json_t *message)
{
    char *line = json_dumps(message, JSON_COMPACT);
    if (!line)
        abort();
    probe_system_write(line, strlen(line));
    probe_system_write("\n", 1);
    free(line);
    json_decref(message);
}

void probe_send(const char *kind, json_t *value)
{
    send_message(json_pack("{s:o}", kind, value));
}

void probe_send_plain(const char *kind, const char *text)
{
    const char *const parts[] = {"{\"", kind, "\":\"", text, "\"}\n"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        probe_system_write(parts[i], strlen(parts[i]));
}

void probe_enter(const char *stage)
{
    probe_send("stage", json_string(stage));
}

void probe_enter_test(const char *stage, int device, const char *function)
{
    send_message(json_pack("{s:s, s:i, s:s*}", "stage", stage, "device", device, "function", function));
}

void probe_end(const char *outcome, const char *error, long code)
{
    probe_send("end",
               json_pack("{s:s, s:o, s:I}", "outcome", outcome, "error", probe_text(error), "code", (json_int_t)code));
    probe_system_exit();
}
