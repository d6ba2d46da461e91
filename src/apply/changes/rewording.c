/* A line of a file, `name`, in other words. Wherever it stands, and however often. */
#include "apply/change.h"

#include "base/error.h"
#include "formats/lines.h"
#include "os/state.h"
#include <glib/gi18n.h>
#include <string.h>

static gboolean read_rewording(const OcsChange *change, OcsState *state, GError **error)
{
    g_autofree char *path = ocs_os_follow_links(change->target);
    g_autofree char *ours = ocs_state_text(change->after);
    g_autoptr(OcsState) file = ocs_state_new();
    OcsLines line;
    if (!ocs_os_read_file(path, file, error))
        return FALSE;
    if (ocs_lines_find(file->contents, change->name, &line))
        ocs_state_set_contents(state, change->name, strlen(change->name));
    else if (ocs_lines_find(file->contents, ours, &line))
        ocs_state_copy(state, change->after);
    return TRUE;
}

static gboolean write_rewording(const OcsChange *change, const OcsState *state, GError **error)
{
    g_autofree char *path = ocs_os_follow_links(change->target);
    g_autofree char *old =
        ocs_state_equal(state, change->after) ? g_strdup(change->name) : ocs_state_text(change->after);
    g_autoptr(OcsState) file = ocs_state_new();
    if (!ocs_os_read_file(path, file, error))
        return FALSE;
    if (!file->exists)
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is no longer there."), path);
    g_autoptr(GBytes) text = g_bytes_ref(file->contents);
    /* From the end, in what lies before the last one. Spaces at a line's end stay. */
    OcsLines line = {.start = g_bytes_get_size(text)};
    for (gboolean found = TRUE; found;) {
        g_autoptr(GBytes) head = g_bytes_new_from_bytes(file->contents, 0, line.start);
        found = ocs_lines_find(head, old, &line);
        g_autoptr(GBytes) so_far = found ? text : NULL;
        text = found ? ocs_lines_replace(so_far, line.start, MIN(line.start + strlen(old), line.end), state->contents)
                     : text;
    }
    return ocs_write_edited(path, file, text, error);
}

const OcsChangeClass ocs_change_rewording = {
    .name = "rewording",
    .traits = OCS_CHANGE_ON_DISK | OCS_CHANGE_FOLLOWS_LINKS,
    .is_personal = ocs_change_is_of_own_file,
    .read = read_rewording,
    .write = write_rewording,
};
