#include "os/windows/components.h"

#include "base/text.h"
#include "os/windows/registry.h"
#include "os/windows/win32.h"

#define SOFTWARE_COMPONENT_CLASS L"{5c4c3332-344d-483c-8739-259e934c9cc8}"

char *ocs_describe_device_code(CONFIGRET code)
{
    static const char *const meanings[] = {[CR_SUCCESS] = "done",
                                           [CR_NO_SUCH_DEVNODE] = "no such device",
                                           [CR_NO_SUCH_VALUE] = "no such value",
                                           [CR_NO_SUCH_REGISTRY_KEY] = "no such key",
                                           [CR_ACCESS_DENIED] = "access denied"};
    return g_strdup_printf("%s (CONFIGRET 0x%lX)",
                           code < G_N_ELEMENTS(meanings) && meanings[code] ? meanings[code] : "failed", code);
}

GArray *ocs_device_list_children(DEVINST device)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(DEVINST));
    DEVINST child = 0;
    for (CONFIGRET next = CM_Get_Child(&child, device, 0); next == CR_SUCCESS && child;
         next = CM_Get_Sibling(&child, child, 0))
        g_array_append_val(children, child);
    return children;
}

gboolean ocs_device_is_component(DEVINST device)
{
    wchar_t class[64] = L"";
    ULONG size = sizeof class - sizeof *class;
    const CONFIGRET asked = CM_Get_DevNode_Registry_PropertyW(device, CM_DRP_CLASSGUID, NULL, class, &size, 0);
    g_autofree char *id = ocs_device_id(device);
    g_autofree char *name = ocs_narrow(class);
    g_autofree char *outcome = ocs_describe_device_code(asked);
    g_debug("Child %s, class %s: %s", id, name, outcome);
    return asked == CR_SUCCESS && _wcsicmp(class, SOFTWARE_COMPONENT_CLASS) == 0;
}

HKEY ocs_device_open_key(DEVINST device)
{
    HKEY key = NULL;
    g_autofree char *id = ocs_device_id(device);
    const CONFIGRET opened =
        CM_Open_DevNode_Key(device, KEY_QUERY_VALUE, 0, RegDisposition_OpenExisting, &key, CM_REGISTRY_SOFTWARE);
    g_autofree char *outcome = ocs_describe_device_code(opened);
    g_debug("Open the key of %s: %s", id, outcome);
    return opened == CR_SUCCESS ? key : NULL;
}

gboolean ocs_device_is_disabled(DEVINST device)
{
    ULONG status = 0;
    ULONG problem = 0;
    return CM_Get_DevNode_Status(&status, &problem, device, 0) == CR_SUCCESS && (status & DN_HAS_PROBLEM) &&
           problem == CM_PROB_DISABLED;
}

char *ocs_device_id(DEVINST device)
{
    wchar_t id[MAX_DEVICE_ID_LEN + 1] = L"";
    CM_Get_Device_IDW(device, id, MAX_DEVICE_ID_LEN, 0);
    return ocs_narrow(id);
}

static OcsComponent read_state(DEVINST device)
{
    if (ocs_device_is_disabled(device))
        return OCS_COMPONENT_DISABLED;
    /* A software device starts without a driver too, and then has no key. */
    g_auto(OcsKey) key = ocs_device_open_key(device);
    g_autofree char *inf = ocs_key_read_text(key, "InfPath");
    return *inf ? OCS_COMPONENT_STARTED : OCS_COMPONENT_NO_DRIVER;
}

char *ocs_device_find_package(DEVINST device)
{
    /* MinGW's headers lack it. */
    typedef BOOL(WINAPI * Locate)(PCWSTR, void *, PCWSTR, PWSTR, DWORD, PDWORD);
    const Locate locate =
        (Locate)(void *)GetProcAddress(GetModuleHandleW(L"setupapi.dll"), "SetupGetInfDriverStoreLocationW");
    g_auto(OcsKey) key = ocs_device_open_key(device);
    g_autofree char *inf = ocs_key_read_text(key, "InfPath");
    g_autofree wchar_t *name = ocs_wide(inf);
    wchar_t stored[MAX_PATH] = L"";
    if (!locate || read_state(device) != OCS_COMPONENT_STARTED || !locate(name, NULL, NULL, stored, MAX_PATH, NULL))
        return NULL;
    g_autofree char *path = ocs_narrow(stored);
    g_debug("The driver store has %s as %s", inf, path);
    return g_path_get_dirname(path);
}

/* By its id, since one without a driver has no class. */
DEVINST ocs_find_amd_component(DEVINST adapter)
{
    g_autoptr(GArray) children = ocs_device_list_children(adapter);
    for (guint i = 0; i < children->len; i++) {
        g_autofree char *id = ocs_device_id(g_array_index(children, DEVINST, i));
        if (ocs_text_matches(id, "^SWD\\\\DRIVERENUM\\\\AMDOCL"))
            return g_array_index(children, DEVINST, i);
    }
    return 0;
}

OcsComponent ocs_read_amd_component(DEVINST adapter)
{
    const DEVINST component = ocs_find_amd_component(adapter);
    return component ? read_state(component) : OCS_COMPONENT_ABSENT;
}
