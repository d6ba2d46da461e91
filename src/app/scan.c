/* Goes through a program's files once, and keeps only what tells which of them use OpenCL. */
#include "app/reading.h"
#include "model/error.h"
#include "model/files.h"
#include "model/pe-file.h"
#include "model/text.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_FILES 500000

void ocs_candidate_free(void *data)
{
    OcsCandidate *candidate = data;
    g_free(candidate->path);
    g_free(candidate->soname);
    g_free(candidate);
}

OcsCandidate *ocs_reading_add_candidate(const OcsReading *reading, const char *path, guint mentions)
{
    OcsCandidate *candidate = g_new0(OcsCandidate, 1);
    *candidate = (OcsCandidate){
        .path = g_strdup(path), .mentions = mentions, .uses_opencl = mentions != 0, .soname = g_strdup("")};
    g_ptr_array_add(reading->candidates, candidate);
    g_hash_table_insert(reading->scanned, g_strdup(path), candidate);
    return candidate;
}

void ocs_reading_add_caller(OcsReading *reading, const char *path, guint mentions, OcsHost host)
{
    if (!(mentions & (OCS_MENTIONS_UNVERSIONED | OCS_MENTIONS_VERSIONED)))
        return;
    ocs_reading_add_candidate(reading, path, mentions)->host = host;
    /* It opens libraries as its host does. */
    OcsImage *stand_in = ocs_image_new(path);
    stand_in->bits = 0;
    stand_in->architecture = "";
    ocs_resolver_adopt(reading->resolver, stand_in);
}

static gboolean is_part_of_opencl(const OcsImage *image)
{
    return !image->executable &&
           (ocs_is_loader_name(ocs_base_name(image->path)) ||
            ocs_image_exports(image, "clGetExtensionFunctionAddress") ||
            ocs_image_exports(image, "clIcdGetPlatformIDsKHR") || ocs_image_exports(image, "clInitLayer")) &&
           !ocs_image_exports_prefix(image, "PyInit_") && !ocs_image_exports_prefix(image, "Java_");
}

static void describe(const OcsReading *reading, OcsCandidate *candidate, const OcsImage *image)
{
    candidate->executable = image->executable;
    ocs_set(&candidate->soname, image->soname);
    if (!image->executable &&
        (ocs_image_exports_prefix(image, "Java_") || ocs_image_exports_prefix(image, "JNI_OnLoad")))
        candidate->host = OCS_HOST_JAVA;
    else if (!image->executable && ocs_image_exports_prefix(image, "PyInit_"))
        candidate->host = OCS_HOST_PYTHON;
    OCS_EACH (const OcsImport, import, image->imports) {
        g_autofree char *key = ocs_resolver_key(reading->resolver, import->library);
        ocs_index_add(reading->importers, key, candidate->path);
        candidate->uses_opencl |= ocs_is_loader_name(import->library);
    }
    candidate->uses_opencl &= !is_part_of_opencl(image);
}

OcsCandidate *ocs_reading_scan_binary(OcsReading *reading, const char *path, GBytes *bytes, gboolean in_archive)
{
    const char *name = ocs_base_name(path);
    const gboolean is_ours = ocs_bytes_begin(bytes, ocs_os_image_magic());
    const char *suffix = strrchr(name, '.');
    const gboolean is_library =
        suffix && ocs_name_index((const char *const[]){".so", ".dll", ".pyd", ".dylib", ".jnilib", NULL}, suffix) >= 0;
    if (!is_ours && !is_library)
        return NULL;
    g_autoptr(OcsImage) image = ocs_pe_parse(bytes, path);
    /* .NET finds its libraries by rules of its own. */
    if (image && image->managed && !image->truncated) {
        OcsCandidate *managed =
            ocs_reading_add_candidate(reading, path, ocs_find_mentions(bytes) & OCS_MENTIONS_OPENCL);
        managed->managed = TRUE;
        return managed;
    }
    g_clear_pointer(&image, ocs_image_free);
    image = is_ours ? ocs_os_parse_image(bytes, path) : NULL;
    /* Object files and GPU code are ELF files too, and some ".so" files are scripts for the linker. */
    const gboolean is_other = !is_ours && (ocs_bytes_begin(bytes, "MZ") || ocs_bytes_begin(bytes, "\177ELF") ||
                                           g_str_has_suffix(name, "lib"));
    if (!image && !is_other && g_bytes_get_size(bytes) && !(is_ours && is_library))
        return NULL;

    OcsCandidate *candidate = ocs_reading_add_candidate(reading, path, ocs_find_mentions(bytes));
    candidate->of_other_system = is_other;
    candidate->damaged = !is_other && (!image || image->truncated);
    candidate->host = in_archive ? OCS_HOST_JAVA : OCS_HOST_NATIVE;
    if (image)
        describe(reading, candidate, image);
    /* What is left of a damaged file may not show what it did. */
    if (candidate->damaged && !ocs_is_loader_name(name))
        candidate->uses_opencl |= g_regex_match_simple("opencl|jocl", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (image && in_archive)
        ocs_resolver_adopt(reading->resolver, g_steal_pointer(&image));
    return candidate;
}

static gboolean scan_file(OcsReading *reading, const char *path, gboolean named, GError **error)
{
    if (g_hash_table_contains(reading->scanned, path))
        return TRUE;
    g_hash_table_insert(reading->scanned, g_strdup(path), NULL);
    g_autoptr(GBytes) bytes = ocs_file_map(path);
    if (bytes && ocs_bytes_begin(bytes, "PK\3\4") && (named || g_str_has_suffix(path, ".jar")))
        return ocs_reading_scan_archive(reading, path, bytes, error);
    OcsCandidate *candidate = bytes ? ocs_reading_scan_binary(reading, path, bytes, FALSE) : NULL;
    if (named && !candidate) {
        candidate = ocs_reading_add_candidate(reading, path, 0);
        candidate->damaged = TRUE;
    }
    if (candidate)
        candidate->named = named;
    return TRUE;
}

/* conda keeps every package that it has ever fetched, and its other environments, inside the first. */
static gboolean is_set_apart(const char *folder)
{
    const char *name = ocs_base_name(folder);
    g_autofree char *mark = g_canonicalize_filename("../conda-meta", folder);
    return g_str_equal(name, "stubs") ||
           ((g_str_equal(name, "pkgs") || g_str_equal(name, "envs")) && g_file_test(mark, G_FILE_TEST_IS_DIR));
}

/* Links are passed over: what they lead to is in the folder too, or is not the program's. */
static gboolean scan_folder(OcsReading *reading, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = ocs_folder_list(folder);
    OCS_EACH (const char, path, paths) {
        if (paths->len > MAX_FILES)
            return ocs_fail(error, OCS_ERROR_INPUT, _("%s holds more than %d files. Choose the program's own folder."),
                            folder, MAX_FILES);
        if (!ocs_progress_go_on(reading->collector->progress, error))
            return FALSE;
        const gboolean is_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
        if (!is_link && g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (g_regex_match_simple("\\.libs$|Library.bin$", path, G_REGEX_RAW, 0))
                g_ptr_array_add(reading->python_libraries, g_strdup(path));
            if (!is_set_apart(path))
                g_ptr_array_extend_and_steal(paths, ocs_folder_list(path));
            continue;
        }
        reading->app->file_count++;
        ocs_resolver_note_file(reading->resolver, path);
        if (!is_link && !scan_file(reading, path, FALSE, error))
            return FALSE;
    }
    return TRUE;
}

gboolean ocs_reading_scan(OcsReading *reading, const char *path, gboolean named, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        reading->app->file_count++;
        return scan_file(reading, path, named, error);
    }
    ocs_strings_add(reading->app->trail, path);
    return scan_folder(reading, path, error);
}
