/* A loader that a program brings, judged by what its file says. */
#include "base/files.h"
#include "base/text.h"
#include "formats/icd-file.h"
#include "formats/probe-protocol.h"
#include "os/apps.h"
#include "os/paths.h"
#include "programs/reading.h"

#define ICD_LIMIT 65536
/* A larger file may hold a whole runtime. */
#define HOLLOW_LIMIT ((gint64)1 << 20)

/* Adds what a vendors folder names. TRUE where it leads to the system's. conda's loader reads subfolders too. */
static gboolean read_vendors(OcsOwnLoader *loader, const char *folder, guint depth)
{
    g_autofree char *real = ocs_real_path(folder);
    g_autofree char *system = ocs_real_path(OCS_VENDORS_FOLDER);
    g_autoptr(GPtrArray) paths = ocs_folder_list(folder);
    gboolean reaches = g_strcmp0(real ? real : folder, system ? system : OCS_VENDORS_FOLDER) == 0;
    OCS_EACH (const char, path, paths) {
        g_autoptr(GBytes) contents = g_str_has_suffix(path, ".icd") ? ocs_file_read(path, ICD_LIMIT, NULL) : NULL;
        OcsFlaw flaw = OCS_FLAW_NONE;
        if (contents)
            g_ptr_array_add(loader->libraries, ocs_icd_parse(contents, &flaw));
        else if (depth && loader->of_conda)
            reaches |= read_vendors(loader, path, depth - 1);
    }
    return reaches;
}

static void find_vendors(OcsOwnLoader *loader, GBytes *file)
{
    static const char ending[] = "/vendors";
    gsize size = 0;
    const char *data = g_bytes_get_data(file, &size);
    for (gsize at = 0, tries = 0; tries < 16 && (at = ocs_bytes_find(file, at, ending, strlen(ending))) < size;
         at++, tries++) {
        gsize start = at;
        while (start && at - start < OCS_IMAGE_LONGEST_NAME && (guint8)data[start - 1] >= ' ')
            start--;
        if (data[start] != '/')
            continue;
        ocs_take(&loader->vendors, g_strndup(data + start, at + strlen(ending) - start));
        g_autofree char *mark = g_canonicalize_filename("../../../conda-meta", loader->vendors);
        loader->of_conda = g_file_test(mark, G_FILE_TEST_IS_DIR);
        if (read_vendors(loader, loader->vendors, 1)) {
            ocs_set(&loader->vendors, "");
            return;
        }
    }
}

/* It reads no registration, opens no library and links to no driver, so nothing can be behind its functions. */
static gboolean is_hollow(const OcsImage *image, GBytes *file)
{
    OCS_EACH (const OcsImport, import, image->imports) {
        if (!g_regex_match_simple(
                "^(lib(c|m|dl|pthread|gcc_s|stdc\\+\\+)\\.so|ld-|kernel32|msvcrt|api-ms-win-crt|vcruntime)",
                import->library, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return FALSE;
    }
    return (gint64)g_bytes_get_size(file) < HOLLOW_LIMIT && !ocs_bytes_mention(file, "vendors") &&
           !ocs_bytes_mention(file, "dlopen") && !ocs_bytes_mention(file, "LoadLibrary");
}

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
    return !real || ocs_os_is_system_library(path);
}

void ocs_reading_note_loader(const OcsReading *reading, const OcsProcess *process, const char *path)
{
    if (reading->app->loaders->len >= OCS_MAX_NEEDS || is_known(reading, path))
        return;
    OcsOwnLoader *loader = ocs_own_loader_new();
    g_ptr_array_add(reading->app->loaders, loader);
    ocs_set(&loader->path, path);

    g_autoptr(GBytes) file = ocs_file_map(path);
    const OcsImage *image = ocs_resolver_read(reading->resolver, path);
    const gboolean told_where = reading->names_vendors || g_getenv("OCL_ICD_VENDORS");
    if (file && image && !image->truncated) {
        ocs_set(&loader->api, ocs_api_level(ocs_image_exports, image));
        loader->hollow = is_hollow(image, file);
        if (reading->facts->system->os == OCS_OS_WINDOWS)
            loader->skips_adapters =
                ocs_bytes_mention(file, OCS_VENDORS_KEY) && !ocs_bytes_mention(file, "OpenCLDriverName");
        else if (!told_where)
            find_vendors(loader, file);
    }

    const OcsImage *first = process->images->pdata[0];
    const OcsLoader *usual =
        ocs_facts_find_loader(reading->facts, first->bits ? first->bits : ocs_facts_bits(reading->facts));
    const OcsImage *system = usual ? ocs_resolver_read(reading->resolver, usual->path) : NULL;
    g_autofree char *given = g_path_get_dirname(path);
    g_autofree char *folder = ocs_real_path(given);
    loader->replaceable = system && !strchr(ocs_base_name(path), '-') && !loader->of_conda &&
                          serves_all(system, process) && is_the_programs(reading, process, folder);
    loader->admin_only = ocs_os_is_admin_only(folder, OCS_GUARD_FOLDER);
    loader->user_may_change = ocs_os_user_may_change(
        loader->of_conda && g_file_test(loader->vendors, G_FILE_TEST_IS_DIR) ? loader->vendors : folder);
}
