/* Changes within a file that is someone else's. */
#include "apply/edits.h"
#include "formats/lines.h"
#include "os/state.h"

#include <string.h>

/* Making the file, or ending its last line, is a change of its own: it is undone only once nothing else needs it. */
static gboolean add_in_file(GPtrArray *changes, const OcsChangeClass *class, const char *path, const char *name,
                            const char *line, const OcsUser *user, GError **error)
{
    g_autofree char *real = ocs_os_follow_links(path);
    g_autoptr(OcsState) file = ocs_state_new();
    OcsLines present;
    if (!ocs_os_read_file(real, file, error))
        return FALSE;
    if (!file->exists) {
        ocs_add_text_file(changes, real, "", user)->incidental = TRUE;
    } else if (!ocs_lines_are_ended(file->contents) &&
               !(class == &ocs_change_key && ocs_lines_find_key(file->contents, name, &present))) {
        const char *ending = ocs_lines_ending(file->contents);
        const gsize size = g_bytes_get_size(file->contents);
        g_autoptr(GBytes) line_end = g_bytes_new_static(ending, strlen(ending));
        g_autoptr(GBytes) ended = ocs_lines_replace(file->contents, size, size, line_end);
        OcsChange *room = ocs_changes_add(changes, &ocs_change_file, real);
        room->incidental = TRUE;
        ocs_state_copy(room->after, file);
        ocs_state_set_bytes(room->after, ended);
    }
    OcsChange *change = ocs_changes_add(changes, class, real);
    ocs_set(&change->name, name);
    ocs_state_set_contents(change->after, line, strlen(line));
    return TRUE;
}

gboolean ocs_add_line(GPtrArray *changes, const char *path, const char *word, const char *line, const OcsUser *user,
                      GError **error)
{
    g_autofree char *marked = g_strconcat(line, " " OCS_OUR_MARK, NULL);
    return add_in_file(changes, &ocs_change_lines, path, word, marked, user, error);
}

gboolean ocs_add_key(GPtrArray *changes, const char *path, const char *key, const char *value, const OcsUser *user,
                     GError **error)
{
    g_autofree char *line = g_strconcat(key, "=", value, NULL);
    return add_in_file(changes, &ocs_change_key, path, key, line, user, error);
}
