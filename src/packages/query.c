/* Which versions are installed, and which are on offer. */
#include "os/linux/command.h"
#include "packages/manager.h"
#include "packages/packages.h"

void ocs_packages_query(OcsFacts *facts, const GPtrArray *names)
{
    const OcsManager *manager = ocs_manager_find();
    if (!manager || names->len == 0)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) installed = ocs_manager_list_installed(manager, NULL, &error);
    if (!installed) {
        ocs_set(&facts->system->package_failure, error->message);
        return;
    }
    g_autoptr(GHashTable) available = ocs_versions_new();
    g_autofree char *output = NULL;
    ocs_run_tool(manager->list_available, names, NULL, &output);
    manager->read_available(output, available);
    /* Every distribution has a loader, so no answer at all means that the manager could not tell. */
    facts->system->package_lists_missing |= g_hash_table_size(available) == 0;
    OCS_EACH (const char, name, names) {
        OcsPackage *package = ocs_package_new();
        g_ptr_array_add(facts->packages, package);
        ocs_set(&package->name, name);
        ocs_set(&package->installed, g_hash_table_lookup(installed, name));
        ocs_set(&package->available, g_hash_table_lookup(available, name));
    }
}
