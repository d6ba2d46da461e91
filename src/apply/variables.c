#include "apply/variables.h"

#include "apply/edits.h"
#include "base/files.h"
#include "base/text.h"
#include "formats/assignment.h"
#include "formats/search-path.h"
#include "model/known-program.h"
#include "os/paths.h"
#include "os/state.h"

#ifdef G_OS_WIN32
#include "os/windows/registry.h"
#else
#include "os/linux/login-files.h"
#endif

static gboolean bears_on_opencl(const OcsCatalog *catalog, const char *name)
{
    g_autoptr(GPtrArray) names = ocs_catalog_scheduler_variables(catalog);
    OCS_EACH (const OcsKnownProgram, program, ocs_known_programs())
        ocs_strings_add_all(names, program->variables);
    return ocs_strings_contain(names, name) || ocs_variable_steers_opencl(name);
}

#ifdef G_OS_WIN32
static gboolean edit(const OcsStep *step, const char *entry, const OcsUser *user, GPtrArray *changes, GError **error)
{
    const OcsChange *change =
        ocs_add_edit(changes, &ocs_change_registry_value, user ? OCS_USER_ENVIRONMENT : OCS_MACHINE_ENVIRONMENT,
                     step->target, 64, error);
    if (!change)
        return FALSE;
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    g_autoptr(GBytes) stored = entry ? ocs_path_append(nothing, entry) : NULL;
    g_autoptr(GBytes) rest = stored ? ocs_path_take_back(change->after->contents, nothing, stored) : NULL;
    g_autoptr(OcsState) absent = ocs_state_new();
    if (rest)
        ocs_state_set_bytes(change->after, rest);
    else if (!entry)
        ocs_state_copy(change->after, absent);
    return TRUE;
}
#else
static gboolean edit(const OcsStep *step, const char *entry, const OcsUser *user, GPtrArray *changes, GError **error)
{
    if (!ocs_may_edit_login_file(step->value, user))
        return ocs_refuse_step(error);
    g_autofree char *path = ocs_os_follow_links(step->value);
    g_autofree char *text = user || ocs_os_check_admin_only(path, OCS_GUARD_FILE, error)
                                ? ocs_file_read_text(path, OCS_STATE_LIMIT, error)
                                : NULL;
    if (!text)
        return FALSE;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(GStrv) masks = ocs_assignment_mask_lines(step->value, text);
    g_autoptr(GPtrArray) data = ocs_strings_new();
    for (guint i = 0; lines[i]; i++) {
        if (strstr(g_strchomp(lines[i]), step->target) && !strstr(masks[i], step->target))
            ocs_strings_add(data, lines[i]);
    }
    for (guint i = 0; lines[i]; i++) {
        const char *line = lines[i];
        const char *previous = i ? lines[i - 1] : "";
        /* A change takes every line of those words, also one inside a string. */
        if (!strstr(line, step->target) || ocs_strings_contain(data, line))
            continue;
        g_autofree char *without =
            entry ? ocs_assignment_drop_entry(step->value, previous, line, step->target, entry, user ? user->home : "")
                  : ocs_assignment_switch_off(step->value, previous, line, step->target);
        if (!without)
            continue;
        OcsChange *change = ocs_changes_add(changes, &ocs_change_rewording, path);
        ocs_set(&change->name, line);
        ocs_state_set_contents(change->after, without, strlen(without));
    }
    return TRUE;
}
#endif

gboolean ocs_edit_variable(const OcsStep *step, const char *entry, const OcsActor *actor, GPtrArray *changes,
                           GError **error)
{
    return bears_on_opencl(actor->catalog, step->target) ? edit(step, entry, actor->user, changes, error)
                                                         : ocs_refuse_step(error);
}
