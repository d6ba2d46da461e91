#include "formats/search-path.h"

#include "base/text.h"

#define LONGEST_VARIABLE 32767

static gboolean is_separator(char character)
{
    return character == '\\' || character == '/';
}

GPtrArray *ocs_path_entries(const char *value)
{
    GPtrArray *absolute = ocs_strings_new();
    g_auto(GStrv) entries = g_strsplit(value, ";", -1);
    for (guint i = 0; entries[i]; i++) {
        const char *entry = entries[i];
        if (is_separator(*entry) || (g_ascii_isalpha(*entry) && entry[1] == ':' && is_separator(entry[2])))
            g_ptr_array_add(absolute, g_strdup(entry));
    }
    return absolute;
}

GBytes *ocs_path_append(GBytes *stored, const char *entry)
{
    gsize size = 0;
    const gunichar2 *old = g_bytes_get_data(stored, &size);
    gsize length = 0;
    while (length < size / sizeof *old && old[length])
        length++;

    g_autofree char *valid = g_utf8_make_valid(entry, -1);
    g_autofree char *addition = g_strconcat(length && old[length - 1] != ';' ? ";" : "", valid, NULL);
    glong added = 0;
    g_autofree gunichar2 *wide = g_utf8_to_utf16(addition, -1, NULL, &added, NULL);
    if (length + (gsize)added >= LONGEST_VARIABLE)
        return NULL;
    GByteArray *joined = g_byte_array_new();
    g_byte_array_append(joined, (const guint8 *)old, (guint)(length * sizeof *old));
    g_byte_array_append(joined, (const guint8 *)wide, (guint)((gsize)(added + 1) * sizeof *wide));
    return g_byte_array_free_to_bytes(joined);
}
