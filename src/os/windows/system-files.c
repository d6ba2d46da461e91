/* What belongs to Windows itself. */
#include "os/images.h"
#include "os/machine.h"
#include "os/windows/folders.h"

gboolean ocs_os_provides_import(const char *name)
{
    /* API sets, and the assemblies that a manifest picks from WinSxS. */
    return g_regex_match_simple("^((api|ext)-ms-.*|(comctl32|gdiplus|(msvc[mpr]|mfc|atl|vcomp)[89]0u?)\\.dll)$", name,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

gboolean ocs_os_is_system_library(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *native = ocs_system_folder(64);
    g_autofree char *other = ocs_system_folder(32);
    return ocs_same_path(folder, native) || ocs_same_path(folder, other);
}

gboolean ocs_os_is_system_folder(const char *folder)
{
    g_autofree char *windows = ocs_windows_folder();
    return ocs_is_inside(folder, windows);
}

const char *ocs_os_loader_name(void)
{
    return "OpenCL.dll";
}
