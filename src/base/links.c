#include "base/links.h"

#include <glib/gstdio.h>

#ifdef G_OS_WIN32
#include <windows.h>

/* MinGW's headers lack it. */
#define RECALL_ON_DATA_ACCESS 0x400000

static gboolean has_attribute(const char *path, DWORD wanted)
{
    g_autofree wchar_t *wide = g_utf8_to_utf16(path, -1, NULL, NULL, NULL);
    const DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & wanted);
}

/* OneDrive's and compressed files are reparse points too, of other kinds. An unknown kind counts as a link. */
gboolean ocs_is_link(const char *path)
{
    if (!has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT))
        return FALSE;
    g_autofree wchar_t *wide = g_utf8_to_utf16(path, -1, NULL, NULL, NULL);
    WIN32_FIND_DATAW entry = {0};
    const HANDLE listing = FindFirstFileW(wide, &entry);
    if (listing != INVALID_HANDLE_VALUE)
        FindClose(listing);
    return !entry.dwReserved0 || IsReparseTagNameSurrogate(entry.dwReserved0);
}

gboolean ocs_is_in_cloud(const char *path)
{
    return has_attribute(path, RECALL_ON_DATA_ACCESS | FILE_ATTRIBUTE_OFFLINE);
}
#else
gboolean ocs_is_link(const char *path)
{
    GStatBuf status;
    return g_lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

gboolean ocs_is_in_cloud(const char *path G_GNUC_UNUSED)
{
    return FALSE;
}
#endif

gboolean ocs_name_is_taken(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) || ocs_is_link(path);
}
