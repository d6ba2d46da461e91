#include "os/app-steps.h"

#include "base/error.h"
#include "base/text.h"
#include "os/change.h"
#include "os/images.h"
#include "os/paths.h"

#include <glib/gi18n.h>

/* The copy comes first, so that an interruption loses nothing. */
gboolean ocs_expand_move(const char *from, const char *to, GPtrArray *changes, GError **error)
{
    OcsChange *copy = ocs_change_of(OCS_CHANGE_FILE, to, "");
    OcsChange *removal = ocs_change_of(OCS_CHANGE_FILE, from, "");
    /* Where the file cannot come back, the copy is all that is left of it. */
    copy->tied_to_next = TRUE;
    g_ptr_array_add(changes, copy);
    g_ptr_array_add(changes, removal);
    return ocs_os_read_state(removal, copy->after, error) &&
           (copy->after->exists || ocs_fail(error, OCS_ERROR_FAILED, _("%s is no longer there."), from));
}

gboolean ocs_expand_moving_aside(const char *path, GPtrArray *changes, GError **error)
{
    g_autofree char *aside = g_strconcat(path, OCS_DISABLED_SUFFIX, NULL);
    for (int copy = 2; g_file_test(aside, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK); copy++)
        ocs_take(&aside, g_strdup_printf("%s" OCS_DISABLED_SUFFIX "-%d", path, copy));
    return ocs_expand_move(path, aside, changes, error);
}

gboolean ocs_expand_moving_loader(const OcsStep *step, const OcsUser *user, GPtrArray *changes, GError **error)
{
    const char *name = ocs_base_name(step->target);
    g_autofree char *folder = g_path_get_dirname(step->target);
    g_autofree char *real = ocs_os_is_local(step->target) ? ocs_real_path(folder) : NULL;
    if (!real || !ocs_is_loader_name(name) || ocs_os_is_system_folder(real))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is not a program's own OpenCL loader."), step->target);
    /* Whoever could swap the folder for a link could steer the helper's writing. */
    if (!user && !ocs_os_check_admin_only(real, OCS_GUARD_FOLDER, error))
        return FALSE;
    g_autofree char *path = g_build_filename(real, name, NULL);
    return ocs_expand_moving_aside(path, changes, error);
}
