#include "formats/shell-text.h"

#include "base/text.h"

#include "base/record.h"
#include <glib.h>
#include <string.h>

/* From the line after "<<END" to the end of the line "END". */
static gsize measure_document(const char *text, const char *word)
{
    for (const char *line = text; *line;) {
        const char *start = line + strspn(line, "\t");
        const gsize length = strcspn(start, "\r\n");
        line = start + strcspn(start, "\n");
        if (length == strlen(word) && strncmp(start, word, length) == 0)
            return (gsize)(line - text);
        line += *line != '\0';
    }
    return strlen(text);
}

/* Keeps in `open` the characters that will close what has been opened. Returns how many it took. */
static gsize step(const char *at, gboolean begins_word, GString *open, char **document)
{
    const char closer = (char)(open->len ? open->str[open->len - 1] : '\0');
    if (*at == closer) {
        g_string_truncate(open, open->len - 1);
        return 1;
    }
    if (closer == '\'')
        return 1;
    if (*at == '\\' && at[1])
        return 2;
    if (*at == '`' || g_str_has_prefix(at, "$(")) {
        g_string_append_c(open, *at == '`' ? '`' : ')');
        return *at == '`' ? 1 : 2;
    }
    if (closer == '"')
        return 1;
    if (*at == '"' || *at == '\'' || (*at == '(' && closer)) {
        g_string_append_c(open, *at == '(' ? ')' : *at);
    } else if (*at == '#' && begins_word) {
        return strcspn(at, "\n");
    } else if (g_str_has_prefix(at, "<<")) {
        g_autofree char *rest = g_strndup(at, strcspn(at, "\n"));
        ocs_take(document, ocs_first_match(rest, "\\A<<-?\\s*['\"\\\\]?([A-Za-z_]\\w*)"));
        return strspn(at, "<");
    } else if (*at == '\n' && **document) {
        const gsize length = measure_document(at + 1, *document);
        ocs_set(document, "");
        return 1 + length;
    }
    return 1;
}

char *ocs_shell_mask(const char *text)
{
    char *mask = g_strdup(text);
    g_autoptr(GString) open = g_string_new(NULL);
    g_autofree char *document = g_strdup("");
    for (gsize at = 0; text[at];) {
        const gboolean was_open = open->len > 0;
        const gsize length = step(text + at, at == 0 || g_ascii_isspace(text[at - 1]), open, &document);
        const gboolean is_data = was_open ? open->len > 0 : open->len == 0 && length > 1 && text[at] != '<';
        /* The sign of a comment stays, as quotes do. */
        for (gsize i = at + (!was_open && text[at] == '#'); is_data && i < at + length; i++)
            mask[i] = text[i] == '\n' ? '\n' : 'x';
        at += length;
    }
    return mask;
}
