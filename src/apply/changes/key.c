/* One KEY=VALUE in a settings file. Its state is that line, and the last one counts. */
#include "apply/change.h"
#include "base/error.h"
#include "formats/lines.h"
#include "os/state.h"

#include <glib/gi18n.h>

static gboolean says_the_same(GBytes *line, const OcsState *state)
{
    g_autofree char *value = ocs_line_value(line);
    g_autofree char *other = ocs_line_value(state->contents);
    return state->exists && g_str_equal(value, other);
}

/* A program that saves its settings may space the line differently. */
static gboolean read_key(const OcsChange *change, OcsState *state, GError **error)
{
    g_autofree char *path = ocs_os_follow_links(change->target);
    g_autoptr(OcsState) file = ocs_state_new();
    OcsLines found;
    if (!ocs_os_read_file(path, file, error))
        return FALSE;
    if (!ocs_lines_find_key(file->contents, change->name, &found))
        return TRUE;
    g_autoptr(GBytes) line = g_bytes_new_from_bytes(file->contents, found.start, found.end - found.start);
    if (says_the_same(line, change->after))
        ocs_state_copy(state, change->after);
    else
        ocs_state_set_bytes(state, says_the_same(line, change->before) ? change->before->contents : line);
    return TRUE;
}

static GBytes *edit(GBytes *text, const char *key, const OcsState *state)
{
    OcsLines found;
    if (!ocs_lines_find_key(text, key, &found))
        return state->exists ? ocs_lines_append(text, state->contents) : g_bytes_ref(text);
    return state->exists ? ocs_lines_replace(text, found.start, found.end, state->contents)
                         : ocs_lines_remove(text, &found);
}

static gboolean write_key(const OcsChange *change, const OcsState *state, GError **error)
{
    g_autofree char *path = ocs_os_follow_links(change->target);
    g_autoptr(OcsState) file = ocs_state_new();
    if (!ocs_os_read_file(path, file, error))
        return FALSE;
    if (!file->exists)
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is no longer there."), path);
    g_autoptr(GBytes) text = edit(file->contents, change->name, state);
    return ocs_write_edited(path, file, text, error);
}

const OcsChangeClass ocs_change_key = {
    .name = "key",
    .traits = OCS_CHANGE_ON_DISK | OCS_CHANGE_FOLLOWS_LINKS,
    .is_personal = ocs_change_is_of_own_file,
    .read = read_key,
    .write = write_key,
};
