#include "os/places.h"

#include "base/files.h"
#include "base/text.h"
#ifndef G_OS_WIN32
#include "os/linux/user.h"
#endif
#include <string.h>

#ifdef G_OS_WIN32
static char *find_system_place(const OcsPlaces *places G_GNUC_UNUSED, const char *name)
{
    return g_ascii_isupper(*name) ? g_strdup(g_getenv(name)) : NULL;
}
#else
static char *find_system_place(const OcsPlaces *places, const char *name)
{
    static const char *const folders[][3] = {{"config", "XDG_CONFIG_HOME", ".config"},
                                             {"cache", "XDG_CACHE_HOME", ".cache"},
                                             {"data", "XDG_DATA_HOME", ".local/share"}};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (!g_str_equal(name, folders[i][0]))
            continue;
        return *places->flatpak ? g_build_filename(places->user->home, ".var/app", places->flatpak, name, NULL)
                                : ocs_user_folder(places->user, folders[i][1], folders[i][2]);
    }
    return NULL;
}
#endif

static char *look_up(const char *name, const void *data)
{
    const OcsPlaces *places = data;
    for (const char *const *other = places->others; other && *other; other += 2) {
        if (g_str_equal(other[0], name))
            return *other[1] ? g_strdup(other[1]) : NULL;
    }
    return places->user ? find_system_place(places, name) : NULL;
}

char *ocs_places_fill(const OcsPlaces *places, const char *text)
{
    return ocs_text_fill(text, look_up, places);
}

static char *fill_path(const OcsPlaces *places, const char *pattern)
{
    const gboolean is_of_host = *pattern == '/';
    if (is_of_host ? G_DIR_SEPARATOR != '/' || *places->flatpak : *pattern != '{')
        return NULL;
    g_autofree char *filled = ocs_places_fill(places, pattern);
    return filled ? g_canonicalize_filename(filled, NULL) : NULL;
}

GPtrArray *ocs_places_find(const OcsPlaces *places, const GPtrArray *patterns)
{
    GPtrArray *paths = ocs_strings_new();
    OCS_EACH (const char, pattern, patterns) {
        g_autofree char *path = fill_path(places, pattern);
        if (path)
            g_ptr_array_extend_and_steal(paths, ocs_paths_matching(path));
    }
    return paths;
}

char *ocs_places_find_settings(const OcsPlaces *places, const OcsKnownProgram *program)
{
    g_autoptr(GPtrArray) present = ocs_places_find(places, program->settings->paths);
    char *path = present->len ? g_strdup(present->pdata[0]) : NULL;
    for (guint i = 0; !path && i < program->settings->paths->len; i++)
        path = fill_path(places, program->settings->paths->pdata[i]);
    return path;
}

GPtrArray *ocs_places_find_caches(const OcsPlaces *places, const OcsKnownProgram *program)
{
    GPtrArray *folders = ocs_places_find(places, program->cache->paths);
    for (guint i = folders->len; i-- > 0;) {
        if (strstr(ocs_base_name(folders->pdata[i]), OCS_DISABLED_SUFFIX))
            g_ptr_array_remove_index(folders, i);
    }
    return folders;
}
