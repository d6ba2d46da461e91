/* Which package manager is this system's own. */
#include "base/error.h"
#include "base/text.h"
#include "os/linux/command.h"
#include "os/linux/system.h"
#include "packages/manager.h"
#include "packages/packages.h"

#include <glib/gi18n.h>
#include <sys/statvfs.h>

static const OcsManager *const managers[] = {&ocs_apt, &ocs_dnf, &ocs_zypper, &ocs_pacman};

static gboolean is_native(const OcsManager *manager, const GPtrArray *distributions)
{
    g_auto(GStrv) families = g_strsplit(manager->families, " ", -1);
    for (guint i = 0; families[i]; i++) {
        if (ocs_strings_contain(distributions, families[i]))
            return TRUE;
    }
    return FALSE;
}

const OcsManager *ocs_manager_find(void)
{
    /* Distributions also package each other's managers, for building images. Those must not touch the system. */
    g_autoptr(OcsSystem) system = ocs_system_new();
    ocs_read_distribution(system);
    const OcsManager *found = NULL;
    guint count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(managers); i++) {
        g_autofree char *tool = ocs_find_tool(managers[i]->tool);
        if (is_native(managers[i], system->distributions))
            return tool ? managers[i] : NULL;
        found = tool ? managers[i] : found;
        count += tool != NULL;
    }
    return count == 1 ? found : NULL;
}

static gboolean is_read_only(void)
{
    struct statvfs disk;
    return g_file_test("/run/ostree-booted", G_FILE_TEST_EXISTS) ||
           (statvfs("/usr", &disk) == 0 && (disk.f_flag & ST_RDONLY));
}

void ocs_packages_describe(OcsSystem *system)
{
    const OcsManager *manager = ocs_manager_find();
    system->read_only = is_read_only();
    if (!manager)
        return;
    g_autoptr(GPtrArray) lists = manager->lists ? ocs_glob(manager->lists) : NULL;
    ocs_set(&system->package_manager, manager->name);
    system->package_lists_missing = lists && lists->len == 0;
}

const OcsManager *ocs_manager_require(GError **error)
{
    const OcsManager *manager = ocs_manager_find();
    if (!manager)
        ocs_fail(error, OCS_ERROR_FAILED, _("This system has no package manager that OpenCL Setup knows."));
    else if (is_read_only())
        ocs_fail(error, OCS_ERROR_FAILED, _("This system is read-only, so packages cannot be changed in place."));
    else
        return manager;
    return NULL;
}
