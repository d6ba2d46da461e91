#include "base/files.h"
#include "formats/elf-file.h"
#include "formats/probe-protocol.h"
#include "os/linux/linker.h"
#include "os/linux/permissions.h"
#include "os/machine.h"

#include "os/apps.h"
#include "os/linux/vendors.h"
#include "os/paths.h"
#include <string.h>

#define LOADER_LIMIT ((gsize)16 << 20)

static gboolean mentions(const void *file, const char *text)
{
    gsize size = 0;
    const void *data = g_bytes_get_data((GBytes *)file, &size);
    return size && memmem(data, size, text, strlen(text) + 1);
}

/* Told by the variables that it reads: that works for a loader too old to give its name, or one that hangs. */
static void identify(OcsLoader *loader)
{
    g_autoptr(GBytes) file = ocs_file_read(loader->path, LOADER_LIMIT, NULL);
    if (!file || !*loader->architecture)
        return;
    if (mentions(file, "OCL_ICD_ASSUME_ICD_EXTENSION"))
        loader->kind = OCS_LOADER_OCL_ICD;
    else if (mentions(file, "OCL_ICD_FILENAMES"))
        loader->kind = OCS_LOADER_KHRONOS;
    ocs_set(&loader->api, ocs_api_level(mentions, file));
    ocs_list_named_vendors(file, loader->vendors);
}

void ocs_os_read_loaders(OcsFacts *facts)
{
    g_autoptr(OcsLinker) linker = ocs_linker_new();
    g_autoptr(GPtrArray) copies = ocs_linker_find_all(linker, ocs_os_loader_name(), NULL, NULL);
    const char *chosen = ocs_linker_choose(copies);
    g_autoptr(GPtrArray) links = ocs_linker_find_all(linker, OCS_UNVERSIONED_LOADER, NULL, NULL);
    facts->lacks_unversioned_loader = chosen && !ocs_linker_choose(links);
    OCS_EACH (const char, path, copies) {
        g_autoptr(OcsImage) elf = ocs_elf_read(path);
        OcsLoader *loader = ocs_loader_new();
        g_ptr_array_add(facts->loaders, loader);
        ocs_set(&loader->path, path);
        ocs_set(&loader->architecture, elf ? elf->architecture : "");
        ocs_take(&loader->origin, ocs_linker_origin(linker, path));
        loader->bits = ocs_facts_bits(facts);
        loader->foreign = elf && !ocs_elf_is_native(elf);
        loader->in_use = path == chosen;
        loader->system = ocs_os_is_system_library(path);
        loader->restricted = !ocs_is_readable_by_all(path);
        g_autofree char *folder = g_path_get_dirname(path);
        loader->admin_only = ocs_os_is_admin_only(folder, OCS_GUARD_FOLDER);
        loader->user_may_change = !loader->admin_only && ocs_os_user_may_change(folder);
        identify(loader);
    }
}
