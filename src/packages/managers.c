/* Which package manager is this system's own. */
#include "base/text.h"
#include "os/linux/command.h"
#include "os/linux/system.h"
#include "packages/manager.h"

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
