/* A loader that a program brings, and whether the system's could take its place. */
#include "base/files.h"
#include "base/text.h"
#include "formats/icd-file.h"
#include "formats/probe-protocol.h"
#include "os/apps.h"
#include "os/paths.h"
#include "programs/loader-file.h"
#include "programs/reading.h"

static gboolean serves_all(const OcsImage *loader, const OcsProcess *process)
{
    OCS_EACH (const OcsImage, image, process->images) {
        g_autoptr(GPtrArray) functions = g_ptr_array_new();
        g_ptr_array_extend(functions, image->loose_functions, NULL, NULL);
        OCS_EACH (const OcsImport, import, image->imports) {
            if (ocs_is_loader_name(import->library))
                g_ptr_array_extend(functions, import->functions, NULL, NULL);
        }
        OCS_EACH (const char, function, functions) {
            if (g_str_has_prefix(function, "cl") && g_ascii_isupper(function[2]) &&
                !ocs_image_exports(loader, function))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean is_the_programs(const OcsReading *reading, const OcsProcess *process, const char *folder)
{
    const gsize length = strlen(reading->tree);
    if (ocs_os_is_system_folder(folder))
        return FALSE;
    OCS_EACH (const OcsImage, image, process->images) {
        g_autofree char *its_folder = g_path_get_dirname(image->path);
        if (g_hash_table_lookup(reading->scanned, image->path) && !ocs_is_loader_name(ocs_base_name(image->path)) &&
            ocs_facts_same_path(reading->facts, its_folder, folder))
            return TRUE;
    }
    return length && strncmp(folder, reading->tree, length) == 0 &&
           (!folder[length] || G_IS_DIR_SEPARATOR(folder[length]));
}

static gboolean is_known(const OcsReading *reading, const char *path)
{
    g_autofree char *real = ocs_real_path(path);
    OCS_EACH (const OcsLoader, loader, reading->facts->loaders) {
        g_autofree char *its_real = loader->in_use ? ocs_real_path(loader->path) : NULL;
        if (real && its_real && ocs_facts_same_path(reading->facts, real, its_real))
            return TRUE;
    }
    OCS_EACH (const OcsOwnLoader, loader, reading->app->loaders) {
        if (g_str_equal(loader->path, path))
            return TRUE;
    }
    /* Linux may have a second one under the other name. */
    const OcsImage *image = ocs_resolver_read(reading->resolver, path);
    const gboolean may_be_second =
        reading->facts->system->os == OCS_OS_LINUX && image && image->bits == ocs_facts_bits(reading->facts);
    return !real || (ocs_os_is_system_library(path) && !may_be_second);
}

void ocs_reading_note_loader(const OcsReading *reading, const OcsProcess *process, const char *path)
{
    if (reading->app->loaders->len >= OCS_MAX_NEEDS || is_known(reading, path))
        return;
    OcsOwnLoader *loader = ocs_own_loader_new();
    g_ptr_array_add(reading->app->loaders, loader);
    ocs_set(&loader->path, path);

    const OcsImage *image = ocs_resolver_read(reading->resolver, path);
    if (image)
        ocs_own_loader_read(loader, image, reading->facts->system->os, reading->names_vendors);

    const OcsImage *first = process->images->pdata[0];
    const OcsLoader *usual =
        ocs_facts_find_loader(reading->facts, first->bits ? first->bits : ocs_facts_bits(reading->facts));
    const OcsImage *system = usual ? ocs_resolver_read(reading->resolver, usual->path) : NULL;
    g_autofree char *given = g_path_get_dirname(path);
    g_autofree char *folder = ocs_real_path(given);
    loader->replaceable = system && !strchr(ocs_base_name(path), '-') && !loader->of_conda &&
                          serves_all(system, process) && is_the_programs(reading, process, folder);
    loader->admin_only = ocs_os_is_admin_only(folder, OCS_GUARD_FOLDER);
    if (!loader->of_conda)
        loader->user_may_change = ocs_os_user_may_change(folder);
}
