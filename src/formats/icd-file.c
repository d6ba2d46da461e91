#include "formats/icd-file.h"

#include "base/text.h"

#include <string.h>

static char *unpad(const char *line)
{
    g_autofree char *name = g_strstrip(g_strdup(line));
    const size_t length = strlen(name);
    if (length >= 2 && strchr("\"'", *name) && name[length - 1] == *name)
        return g_strstrip(g_strndup(name + 1, length - 2));
    return g_steal_pointer(&name);
}

static gboolean has_byte_order_mark(GBytes *contents)
{
    return strchr("\xEF\xFE\xFF", *(const char *)g_bytes_get_data(contents, NULL)) != NULL;
}

char *ocs_icd_parse(GBytes *contents, OcsFlaw *flaw)
{
    g_autofree char *decoded = ocs_text_decode(contents, NULL);
    const char *text = decoded ? decoded : "";
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (guint i = 0; lines[i]; i++) {
        g_autofree char *name = unpad(lines[i]);
        if (!*name || *name == '#')
            continue;
        /* Both loaders drop one final line feed and nothing else. ocl-icd stops after the first line. */
        const char *after = text + strlen(lines[0]);
        if (has_byte_order_mark(contents))
            *flaw = OCS_FLAW_BYTE_ORDER_MARK;
        else if (i > 0)
            *flaw = OCS_FLAW_LEADING_LINES;
        else if (*after == '\r')
            *flaw = OCS_FLAW_CRLF;
        else if (!g_str_equal(name, lines[0]))
            *flaw = OCS_FLAW_PADDING;
        else
            *flaw = *after && after[1] ? OCS_FLAW_EXTRA_LINES : OCS_FLAW_NONE;
        return g_steal_pointer(&name);
    }
    *flaw = OCS_FLAW_EMPTY;
    return g_strdup("");
}
