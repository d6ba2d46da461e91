/* Installing and removing packages, the same way under every manager. */
#include "packages/packages.h"

#include "base/error.h"
#include "base/text.h"
#include "os/linux/command.h"
#include "packages/manager.h"

#include <glib/gi18n.h>
#include <sys/statvfs.h>

static GHashTable *new_versions(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static GHashTable *list_installed(const OcsManager *manager, GPtrArray *configured)
{
    GHashTable *versions = new_versions();
    g_autoptr(GPtrArray) unwanted = ocs_strings_new();
    g_autofree char *output = NULL;
    ocs_run_tool(manager->list_installed, NULL, NULL, &output);
    manager->read_installed(output, versions, configured ? configured : unwanted);
    return versions;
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

void ocs_packages_query(OcsFacts *facts, const GPtrArray *names)
{
    const OcsManager *manager = ocs_manager_find();
    if (!manager || names->len == 0)
        return;
    g_autoptr(GHashTable) installed = list_installed(manager, NULL);
    g_autoptr(GHashTable) available = new_versions();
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

static const OcsManager *usable_manager(GError **error)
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

static gboolean refuse_removal(const GPtrArray *removed, GError **error)
{
    g_autofree char *names = ocs_strings_join(removed, ", ");
    return ocs_fail(error, OCS_ERROR_REFUSED, _("Installing this would remove %s, so it was not installed."), names);
}

static gboolean fail_with(const OcsManager *manager, const char *output, GError **error)
{
    if (g_regex_match_simple(manager->locked, output, G_REGEX_RAW, 0))
        return ocs_fail(error, OCS_ERROR_BUSY,
                        _("Another program is using %s, perhaps for updates. Wait for it to finish, then try again."),
                        manager->name);
    g_autoptr(GPtrArray) in_the_way = ocs_strings_new();
    if (manager->conflict)
        ocs_collect_matches(manager->conflict, output, in_the_way);
    if (in_the_way->len)
        return refuse_removal(in_the_way, error);
    g_autofree char *advised =
        manager->refresh ? g_strdup(output)
                         : g_strdup_printf(_("%sIf the package lists are out of date, run “%s” and try again."), output,
                                           manager->refresh_by_hand);
    return ocs_tool_failed(manager->name, advised, error);
}

static gboolean run(const OcsManager *manager, const char *command, const GPtrArray *packages,
                    const OcsProgress *progress, GError **error)
{
    g_autofree char *output = NULL;
    return ocs_manager_succeeded(manager, ocs_run_tool(command, packages, progress, &output)) ||
           fail_with(manager, output, error);
}

gboolean ocs_packages_refresh(const OcsProgress *progress, GError **error)
{
    const OcsManager *manager = usable_manager(error);
    if (manager && !manager->refresh)
        return ocs_fail(error, OCS_ERROR_FAILED, _("Run “%s” first, and try again."), manager->refresh_by_hand);
    return manager && run(manager, manager->refresh, NULL, progress, error);
}

static gboolean simulate(const OcsManager *manager, const GPtrArray *wanted, GPtrArray *added, GError **error)
{
    g_autoptr(GPtrArray) removed = ocs_strings_new();
    g_autofree char *output = NULL;
    const int status = ocs_run_tool(manager->simulate, wanted, NULL, &output);
    const gboolean solved = manager->read_simulation(output, status, added, removed);
    if (removed->len)
        return refuse_removal(removed, error);
    return solved || fail_with(manager, output, error);
}

gboolean ocs_packages_plan(const GPtrArray *wanted, OcsChange *change, GError **error)
{
    const OcsManager *manager = usable_manager(error);
    g_autoptr(GPtrArray) arriving = ocs_strings_new();
    if (!manager || !simulate(manager, wanted, arriving, error))
        return FALSE;
    g_autoptr(GPtrArray) configured = ocs_strings_new();
    g_autoptr(GHashTable) installed = list_installed(manager, configured);
    ocs_set(&change->target, manager->name);
    OCS_EACH (const char, name, arriving) {
        if (!g_hash_table_contains(installed, name))
            ocs_strings_add(change->packages, name);
        if (ocs_strings_contain(configured, name))
            ocs_strings_add(change->configured, name);
    }
    return TRUE;
}

gboolean ocs_packages_install(const GPtrArray *wanted, const OcsProgress *progress, GError **error)
{
    const OcsManager *manager = usable_manager(error);
    return manager && run(manager, manager->install, wanted, progress, error);
}

gboolean ocs_packages_reinstall(const GPtrArray *names, const OcsProgress *progress, GError **error)
{
    const OcsManager *manager = usable_manager(error);
    if (!manager)
        return FALSE;
    g_autoptr(GHashTable) installed = list_installed(manager, NULL);
    OCS_EACH (const char, name, names) {
        if (!g_hash_table_contains(installed, name))
            return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is not installed, so it cannot be reinstalled."), name);
    }
    return run(manager, manager->reinstall, names, progress, error);
}

static gboolean goes_alone(const OcsManager *manager, const GPtrArray *group, const GPtrArray *ours)
{
    g_autoptr(GPtrArray) added = ocs_strings_new();
    g_autoptr(GPtrArray) removed = ocs_strings_new();
    g_autofree char *output = NULL;
    const int status = ocs_run_tool(manager->try_removal, group, NULL, &output);
    manager->read_simulation(output, status, added, removed);
    OCS_EACH (const char, name, removed) {
        if (!ocs_strings_contain(ours, name))
            return FALSE;
    }
    return status == 0 && added->len == 0;
}

/* The largest part of `ours` whose removal takes nothing else along. */
static GPtrArray *find_removable(const OcsManager *manager, const GPtrArray *ours)
{
    GPtrArray *group = ocs_strings_new();
    if (ours->len == 0 || goes_alone(manager, ours, ours)) {
        ocs_strings_add_all(group, ours);
        return group;
    }
    for (guint size_before = G_MAXUINT; group->len != size_before;) {
        size_before = group->len;
        OCS_EACH (const char, name, ours) {
            if (ocs_strings_contain(group, name))
                continue;
            ocs_strings_add(group, name);
            if (!goes_alone(manager, group, ours))
                g_ptr_array_remove_index(group, group->len - 1);
        }
    }
    return group;
}

gboolean ocs_packages_remove(const OcsChange *change, GPtrArray *kept, const OcsProgress *progress, GError **error)
{
    const OcsManager *manager = usable_manager(error);
    if (!manager)
        return FALSE;
    g_autoptr(GPtrArray) leftovers = ocs_strings_new();
    g_autoptr(GHashTable) installed = list_installed(manager, leftovers);
    g_autoptr(GPtrArray) present = ocs_strings_new();
    OCS_EACH (const char, name, change->packages) {
        if (g_hash_table_contains(installed, name) ||
            (ocs_strings_contain(leftovers, name) && !ocs_strings_contain(change->configured, name)))
            ocs_strings_add(present, name);
    }
    if (present->len && manager->recover)
        run(manager, manager->recover, NULL, progress, NULL);

    g_autoptr(GPtrArray) removable = find_removable(manager, present);
    g_autoptr(GPtrArray) with_settings = ocs_strings_new();
    OCS_EACH (const char, name, present) {
        if (!ocs_strings_contain(removable, name))
            ocs_strings_add(kept, name);
        else if (!ocs_strings_contain(change->configured, name))
            ocs_strings_add(with_settings, name);
    }
    /* Settings that were there before the package came back are not ours to delete. */
    if (with_settings->len < removable->len &&
        !run(manager, manager->remove_keeping_settings, removable, progress, error))
        return FALSE;
    return with_settings->len == 0 || run(manager, manager->remove, with_settings, progress, error);
}
