/* Sets the variable `target` to `value` for the user's logins. Desktop sessions read environment.d; terminals over SSH
 * read only the login script. */
#include "apply/edits.h"
#include "base/error.h"
#include "base/text.h"

#include <glib/gi18n.h>

static void describe(OcsStep *step, const OcsFacts *facts, const OcsCatalog *catalog G_GNUC_UNUSED)
{
    ocs_step_summarize(step, _("Set %s=%s for the logins of %s"), step->target, step->value, facts->system->user);
    ocs_strings_add(step->details, _("In ~/.config/environment.d and at the end of the login script"));
}

#ifndef G_OS_WIN32
#include <glib-unix.h>
#include <pwd.h>
/* The one file that the user's login shell reads. */
static char *login_script(const OcsUser *user)
{
    static const char *const names[] = {".bash_profile", ".bash_login", ".profile"};
    g_autofree struct passwd *account = g_unix_get_passwd_entry(user->name, NULL);
    const gboolean zsh = account && g_str_has_suffix(account->pw_shell, "zsh");
    g_autofree char *path = zsh ? g_build_filename(user->home, ".zprofile", NULL) : NULL;
    for (gsize i = 0; !zsh && i < G_N_ELEMENTS(names) && !(path && g_file_test(path, G_FILE_TEST_EXISTS)); i++)
        ocs_take(&path, g_build_filename(user->home, names[i], NULL));
    return g_steal_pointer(&path);
}

static gboolean expand(const OcsStep *step, const OcsActor *actor, GPtrArray *changes, GError **error)
{
    if (!ocs_variable_steers_opencl(step->target) || ocs_variable_is_list(step->target) ||
        !ocs_text_matches(step->value, OCS_PLAIN_VALUE))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s cannot be set to “%s”."), step->target, step->value);
    const OcsUser *user = actor->user;
    g_autofree char *settings = g_build_filename(user->home, ".config", NULL);
    g_autofree char *folder = g_build_filename(settings, "environment.d", NULL);
    g_autofree char *file = g_build_filename(folder, "90-opencl-setup.conf", NULL);
    g_autofree char *script = login_script(user);
    g_autofree char *line = g_strdup_printf("export %s=%s", step->target, step->value);
    ocs_add_new_folder(changes, settings);
    ocs_add_new_folder(changes, folder);
    return ocs_add_key(changes, file, OCS_SYNTAX_LINES, step->target, step->value, user, error) &&
           ocs_add_line(changes, script, step->target, line, user, error);
}
#endif

const OcsActionClass ocs_action_set_variable = {
    .name = "set-variable",
    .phase = OCS_PHASE_ENVIRONMENT,
    .scopes = OCS_FOR_USER,
    .describe = describe,
    .expand = OCS_ON_LINUX(expand),
};
