/* Gives the Flatpak `target` the GPUs, or where there is a `value`, those drivers for Rusticl. This is the file that
 * "flatpak override --user" writes. */
#include "apply/action.h"
#include "apply/edits.h"
#include "apply/making.h"
#include "base/text.h"
#include <glib/gi18n.h>
static void describe(OcsStep *step, const OcsFacts *facts G_GNUC_UNUSED, const OcsCatalog *catalog G_GNUC_UNUSED)
{
    if (*step->value)
        ocs_step_summarize(step, _("Set %s=%s for %s"), "RUSTICL_ENABLE", step->value, step->target);
    else
        ocs_step_summarize(step, _("Allow %s to use GPUs"), step->target);
    ocs_strings_add_printf(step->details, "~/.local/share/flatpak/overrides/%s", step->target);
}

#ifndef G_OS_WIN32
static char *list_with_gpus(const char *path)
{
    g_autoptr(GKeyFile) settings = g_key_file_new();
    g_key_file_load_from_file(settings, path, G_KEY_FILE_NONE, NULL);
    g_auto(GStrv) devices = g_key_file_get_string_list(settings, "Context", "devices", NULL, NULL);
    GString *list = g_string_new(NULL);
    for (guint i = 0; devices && devices[i]; i++) {
        if (!g_str_equal(devices[i], "!dri"))
            g_string_append_printf(list, "%s;", devices[i]);
    }
    return g_string_free(g_string_append(list, "dri;"), FALSE);
}

static gboolean expand(const OcsStep *step, const OcsActor *actor, GPtrArray *changes, GError **error)
{
    if (!ocs_text_matches(step->target, "^\\w[\\w.-]+\\z") || !ocs_text_matches(step->value, "^[a-z0-9_,:]*\\z"))
        return ocs_refuse_step(error);
    g_autofree char *path = g_build_filename(actor->user->home, ".local/share/flatpak/overrides", step->target, NULL);
    g_autofree char *value = *step->value ? g_strdup(step->value) : list_with_gpus(path);
    ocs_add_folders_for(changes, path);
    return ocs_add_key(changes, path, OCS_SYNTAX_SECTIONS,
                       *step->value ? "Environment/RUSTICL_ENABLE" : "Context/devices", value, actor->user, error);
}
#endif

const OcsActionClass ocs_action_override_flatpak = {
    .name = "override-flatpak",
    .phase = OCS_PHASE_PROGRAM,
    .scopes = OCS_FOR_USER,
    .describe = describe,
    .expand = OCS_ON_LINUX(expand),
};
