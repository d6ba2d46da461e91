#include "programs/loader-file.h"

#include "base/files.h"
#include "base/text.h"
#include "os/apps.h"
#include "os/images.h"
#include "os/paths.h"
#include "os/sdk.h"
#include "programs/mentions.h"
#include <string.h>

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

/* Cygwin's root is the folder above its DLLs. Packages name runtimes in System32, where drivers no longer put them. */
static void find_cygwin_vendors(OcsOwnLoader *loader, const OcsImage *image)
{
    ocs_take(&loader->vendors, g_canonicalize_filename("../../etc/OpenCL/vendors", image->path));
    read_vendors(loader, loader->vendors, 0);
    for (guint i = loader->libraries->len; i-- > 0;) {
        g_autofree char *path = ocs_os_resolve_for(image->path, loader->libraries->pdata[i]);
        if (strpbrk(loader->libraries->pdata[i], "/\\") && ocs_os_is_local(path) &&
            !g_file_test(path, G_FILE_TEST_EXISTS))
            g_ptr_array_remove_index(loader->libraries, i);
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

void ocs_own_loader_read(OcsOwnLoader *loader, const OcsImage *image, OcsOs os, gboolean told_where)
{
    g_autoptr(GBytes) file = ocs_file_map(image->path);
    if (!file || image->truncated)
        return;
    ocs_set(&loader->api, ocs_api_level(ocs_image_exports, image));
    loader->hollow = is_hollow(image, file);
    loader->skips_variable = !ocs_bytes_mention(file, "OCL_ICD_FILENAMES") && ocs_bytes_mention(file, "vendors");
    if (g_ascii_strcasecmp(ocs_base_name(image->path), OCS_CYGWIN_LOADER) == 0) {
        find_cygwin_vendors(loader, image);
        return;
    }
    if (os == OCS_OS_WINDOWS) {
        loader->skips_adapters =
            ocs_bytes_mention(file, OCS_VENDORS_KEY) && !ocs_bytes_mention(file, "OpenCLDriverName");
        return;
    }
    if (!told_where && !ocs_os_getenv("OCL_ICD_VENDORS"))
        find_vendors(loader, file);
    /* PyOpenCL's reads the runtimes that other wheels put beside it. */
    g_autofree char *folder = g_path_get_dirname(image->path);
    if (ocs_bytes_mention(file, "PYOPENCL_HOME"))
        read_vendors(loader, folder, 0);
    loader->user_may_change =
        loader->of_conda &&
        ocs_os_user_may_change(g_file_test(loader->vendors, G_FILE_TEST_IS_DIR) ? loader->vendors : folder);
}
