/* Which folder of this window's PATH gives it a device that a new window misses. */
#include "collect/trial.h"

#include "os/windows/environment.h"
#include "os/windows/folders.h"

#define MAX_FOLDERS 16

gboolean ocs_try_libraries(const OcsTrials *trials, GError **error)
{
    const OcsTrial *fresh = ocs_facts_find_trial(trials->facts, OCS_TRIAL_FRESH_LOGIN, "");
    g_auto(GStrv) login =
        fresh && ocs_probe_has_more(trials->facts->probe, fresh->probe) ? ocs_os_login_environment() : NULL;
    if (!login)
        return TRUE;
    const char *stored = g_environ_getenv(login, "PATH");
    g_autoptr(GPtrArray) usual = ocs_split_path(stored);
    g_autoptr(GPtrArray) own = ocs_split_path(g_getenv("PATH") ? g_getenv("PATH") : "");
    OCS_EACH (const char, folder, own) {
        if (ocs_paths_contain(usual, folder) || trials->batch->questions->len == MAX_FOLDERS)
            continue;
        OcsQuestion *question = ocs_trial_through_loader(trials, OCS_TRIAL_WITH_FOLDER, folder, NULL);
        g_autofree char *path = g_strjoin(";", stored, folder, NULL);
        g_strfreev(question->environment);
        question->environment = g_environ_setenv(g_strdupv(login), "PATH", path, TRUE);
    }
    return ocs_batch_run(trials->batch, error);
}

gboolean ocs_try_tracing(const OcsTrials *trials G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return TRUE;
}
