#include "packages/manager.h"

#include "base/text.h"

gboolean ocs_manager_succeeded(const OcsManager *manager, int status)
{
    for (gsize i = 0; i < G_N_ELEMENTS(manager->informational); i++) {
        if (status == manager->informational[i])
            return TRUE;
    }
    return status == 0;
}

void ocs_collect_versions(const char *pattern, const char *text, GHashTable *versions)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *version = g_match_info_fetch(match, 2);
        const char *known = g_hash_table_lookup(versions, name);
        if (!known || ocs_version_compare(version, known) > 0)
            g_hash_table_replace(versions, g_steal_pointer(&name), g_steal_pointer(&version));
    }
}
