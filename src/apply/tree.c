#include "apply/tree.h"

#include "model/error.h"
#include "model/files.h"
#include "model/record.h"
#include "model/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>

#define BLOCK_SIZE 65536
#define EXTRACT_SAFELY \
    (ARCHIVE_EXTRACT_SECURE_NODOTDOT | ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS)

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

/* A colon would name a drive or a stream on Windows. */
static gboolean stays_inside(const char *path)
{
    return !path || !g_regex_match_simple("^[/\\\\]|:|(^|[/\\\\])\\.\\.([/\\\\]|$)", path, G_REGEX_RAW, 0);
}

static gboolean extract_entry(Archive *archive, struct archive_entry *entry, GError **error)
{
    const char *name = archive_entry_pathname_utf8(entry);
    const guint type = archive_entry_filetype(entry);
    const gboolean ordinary = type == AE_IFREG || type == AE_IFDIR || type == AE_IFLNK || archive_entry_hardlink(entry);
    if (!name || !ordinary || !stays_inside(name) || !stays_inside(archive_entry_symlink(entry)) ||
        !stays_inside(archive_entry_hardlink(entry)))
        return ocs_fail(error, OCS_ERROR_REFUSED,
                        _("The archive's entry “%s” would reach outside its folder, or is no ordinary file."),
                        name ? name : "?");
    archive_entry_set_perm(entry, type == AE_IFDIR || (archive_entry_perm(entry) & 0100) ? 0755 : 0644);
    return archive_read_extract(archive, entry, EXTRACT_SAFELY) == ARCHIVE_OK ||
           ocs_fail(error, OCS_ERROR_FAILED, _("Cannot unpack %s: %s"), name, archive_error_string(archive));
}

static gboolean extract_here(FILE *file, const char *path, GError **error)
{
    g_autoptr(Archive) archive = archive_read_new();
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_xz(archive);
    struct archive_entry *entry = NULL;
    int status = archive_read_open_fd(archive, fileno(file), BLOCK_SIZE);
    while (status == ARCHIVE_OK && (status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK) {
        if (!extract_entry(archive, entry, error))
            return FALSE;
    }
    return status == ARCHIVE_EOF || ocs_fail(error, OCS_ERROR_FAILED, _("Cannot unpack %s: %s"), ocs_base_name(path),
                                             archive_error_string(archive));
}

gboolean ocs_tree_unpack(const char *archive, const char *folder, GError **error)
{
    FILE *file = g_fopen(archive, "rb");
    if (!file)
        return ocs_fail(error, OCS_ERROR_FAILED, _("Cannot read %s: %s"), archive, g_strerror(errno));
    /* libarchive guards paths relative to the working folder. No other thread uses such paths. */
    g_autofree char *previous = g_get_current_dir();
    const gboolean unpacked =
        g_mkdir(folder, 0755) == 0 && g_chdir(folder) == 0
            ? extract_here(file, archive, error)
            : ocs_fail(error, OCS_ERROR_FAILED, _("Cannot change %s: %s"), folder, g_strerror(errno));
    g_chdir(previous);
    fclose(file);
    return unpacked;
}

static gboolean is_real_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

/* Breadth first, so every folder comes before what is in it. */
static GPtrArray *walk(const char *folder)
{
    GPtrArray *paths = ocs_strings_new();
    g_ptr_array_add(paths, g_strdup(folder));
    OCS_EACH (const char, path, paths) {
        if (is_real_folder(path))
            g_ptr_array_extend_and_steal(paths, ocs_folder_list(path));
    }
    return paths;
}

char *ocs_tree_find(const char *folder, const char *name)
{
    g_autoptr(GPtrArray) paths = walk(folder);
    OCS_EACH (const char, path, paths) {
        if (g_ascii_strcasecmp(ocs_base_name(path), name) == 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_strdup(path);
    }
    return NULL;
}

char *ocs_tree_fingerprint(const char *folder)
{
    g_autoptr(GPtrArray) paths = walk(folder);
    g_autoptr(GString) listing = g_string_new(NULL);
    OCS_EACH (const char, path, paths) {
        if (!is_real_folder(path))
            g_string_append_printf(listing, "%s %" G_GINT64_FORMAT "\n", path + strlen(folder), ocs_file_size(path));
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, listing->str, -1);
}

gboolean ocs_tree_remove(const char *folder)
{
    g_autoptr(GPtrArray) paths = walk(folder);
    for (guint i = paths->len; i-- > 0;)
        g_remove(paths->pdata[i]);
    return !g_file_test(folder, G_FILE_TEST_EXISTS);
}
