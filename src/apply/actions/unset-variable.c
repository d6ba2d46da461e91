/* Switches the variable `target` off in `value`, a login file or one of Windows' two environments.
 * `product` is what it was set to. */
#include "apply/action.h"
#include "apply/edits.h"
#include "apply/making.h"
#include "base/files.h"
#include "base/text.h"
#include "model/known-program.h"
#include "os/paths.h"
#include "os/state.h"
#include <glib/gi18n.h>

#ifdef G_OS_WIN32
#include "os/windows/registry.h"
#else
#include "formats/assignment.h"
#include "os/linux/login-files.h"
#endif

#include <string.h>

static void describe(OcsStep *step, const OcsFacts *facts G_GNUC_UNUSED, const OcsCatalog *catalog G_GNUC_UNUSED)
{
    ocs_step_summarize(step, _("Switch off %s in %s"), step->target, step->value);
    ocs_strings_add(step->details, _("It takes effect at the next login"));
}

static gboolean steers_program(const char *name)
{
    OCS_EACH (const OcsKnownProgram, program, ocs_known_programs()) {
        if (ocs_strings_contain(program->variables, name))
            return TRUE;
    }
    return FALSE;
}

#ifdef G_OS_WIN32
static gboolean add_changes(const OcsStep *step, const OcsUser *user, GPtrArray *changes, GError **error G_GNUC_UNUSED)
{
    OcsChange *change =
        ocs_changes_add(changes, &ocs_change_registry_value, user ? OCS_USER_ENVIRONMENT : OCS_MACHINE_ENVIRONMENT);
    ocs_set(&change->name, step->target);
    change->bits = 64;
    return TRUE;
}
#else
static gboolean add_changes(const OcsStep *step, const OcsUser *user, GPtrArray *changes, GError **error)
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
    for (guint i = 0; lines[i]; i++) {
        const char *line = g_strchomp(lines[i]);
        g_autofree char *without =
            strstr(line, step->target)
                ? ocs_assignment_switch_off(step->value, i ? lines[i - 1] : "", line, step->target)
                : NULL;
        if (!without)
            continue;
        OcsChange *change = ocs_changes_add(changes, &ocs_change_rewording, path);
        ocs_set(&change->name, line);
        ocs_state_set_contents(change->after, without, strlen(without));
    }
    return TRUE;
}
#endif

static gboolean expand(const OcsStep *step, const OcsActor *actor, GPtrArray *changes, GError **error)
{
    return steers_program(step->target) ? add_changes(step, actor->user, changes, error) : ocs_refuse_step(error);
}

const OcsActionClass ocs_action_unset_variable = {
    .name = "unset-variable",
    .phase = OCS_PHASE_ENVIRONMENT,
    .scopes = OCS_FOR_SYSTEM | OCS_FOR_USER,
    .describe = describe,
    .expand = expand,
};
