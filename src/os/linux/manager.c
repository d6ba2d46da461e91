#include "os/linux/manager.h"

#include "model/text.h"
#include "os/linux/command.h"
#include "os/linux/system.h"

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

gboolean ocs_manager_succeeded(const OcsManager *manager, int status)
{
    for (gsize i = 0; i < G_N_ELEMENTS(manager->informational); i++) {
        if (status == manager->informational[i])
            return TRUE;
    }
    return status == 0;
}

static GMatchInfo *match_lines(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    return match;
}

void ocs_collect_matches(const char *pattern, const char *text, GPtrArray *found)
{
    g_autoptr(GMatchInfo) match = match_lines(pattern, text);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
}

void ocs_collect_versions(const char *pattern, const char *text, GHashTable *versions)
{
    g_autoptr(GMatchInfo) match = match_lines(pattern, text);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *version = g_match_info_fetch(match, 2);
        const char *known = g_hash_table_lookup(versions, name);
        if (!known || ocs_version_compare(version, known) > 0)
            g_hash_table_replace(versions, g_steal_pointer(&name), g_steal_pointer(&version));
    }
}
