#include "os/windows/registry.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define MAX_VALUE_NAME 16384
#define MAX_KEY_NAME 256
#define BROADCAST_MS 2000

static HKEY hive_of(const char *key)
{
    return g_str_has_prefix(key, "HKCU\\") ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE;
}

static wchar_t *path_in_hive(const char *key)
{
    const char *slash = strchr(key, '\\');
    return ocs_wide(slash ? slash + 1 : key);
}

static REGSAM view_of(gint64 bits)
{
    return bits == 32 ? KEY_WOW64_32KEY : KEY_WOW64_64KEY;
}

LSTATUS ocs_key_open(const char *key, gint64 bits, REGSAM access, HKEY *opened)
{
    g_autofree wchar_t *path = path_in_hive(key);
    const LSTATUS status = RegOpenKeyExW(hive_of(key), path, 0, access | view_of(bits), opened);
    return (LSTATUS)ocs_win32_log((DWORD)status, "Open %s (%d-bit view)", key, bits == 32 ? 32 : 64);
}

LSTATUS ocs_key_read(HKEY key, const char *name, OcsState *state)
{
    g_autofree wchar_t *wide = ocs_wide(name);
    g_autofree BYTE *data = NULL;
    DWORD type = REG_NONE;
    DWORD size = 256;
    LSTATUS status = ERROR_MORE_DATA;
    /* The buffer follows the value, whatever its size and even if it grows meanwhile. */
    while (status == ERROR_MORE_DATA) {
        data = g_realloc(data, size);
        status = RegQueryValueExW(key, wide, NULL, &type, data, &size);
    }
    if (status != ERROR_SUCCESS) {
        ocs_win32_log((DWORD)status, "Value “%s”", name);
        return status == ERROR_FILE_NOT_FOUND ? ERROR_SUCCESS : status;
    }
    ocs_state_set_contents(state, data, size);
    state->mode = type;
    g_autofree char *text =
        type == REG_DWORD ? g_strdup_printf("%" G_GINT64_FORMAT, ocs_state_to_number(state)) : ocs_state_to_text(state);
    g_debug("Value “%s”, type %lu, %lu bytes: %s", name, type, size, text);
    return ERROR_SUCCESS;
}

char *ocs_key_read_text(HKEY key, const char *name)
{
    g_autoptr(OcsState) state = ocs_state_new();
    ocs_key_read(key, name, state);
    return ocs_state_to_text(state);
}

GPtrArray *ocs_key_list(HKEY key)
{
    GPtrArray *names = ocs_strings_new();
    g_autofree wchar_t *name = g_new(wchar_t, MAX_VALUE_NAME);
    for (DWORD length = MAX_VALUE_NAME;
         RegEnumValueW(key, names->len, name, &length, NULL, NULL, NULL, NULL) == ERROR_SUCCESS;
         length = MAX_VALUE_NAME)
        g_ptr_array_add(names, ocs_narrow(name));
    return names;
}

GPtrArray *ocs_registry_list_keys(const char *key, gint64 bits)
{
    GPtrArray *keys = ocs_strings_new();
    g_auto(OcsKey) opened = NULL;
    wchar_t wide[MAX_KEY_NAME];
    if (ocs_key_open(key, bits, KEY_ENUMERATE_SUB_KEYS, &opened) != ERROR_SUCCESS)
        return keys;
    while (RegEnumKeyW(opened, keys->len, wide, MAX_KEY_NAME) == ERROR_SUCCESS) {
        g_autofree char *name = ocs_narrow(wide);
        g_ptr_array_add(keys, g_strjoin("\\", key, name, NULL));
    }
    return keys;
}

gboolean ocs_state_is_text(const OcsState *state)
{
    return state->exists && (state->mode == REG_SZ || state->mode == REG_EXPAND_SZ || state->mode == REG_MULTI_SZ);
}

char *ocs_state_to_text(const OcsState *state)
{
    /* A stored string need not end in a zero. */
    const gsize size = ocs_state_is_text(state) ? g_bytes_get_size(state->contents) : 0;
    g_autofree wchar_t *wide = g_new0(wchar_t, size / sizeof(wchar_t) + 2);
    if (size)
        memcpy(wide, g_bytes_get_data(state->contents, NULL), size);
    return ocs_narrow(wide);
}

char *ocs_state_to_setting(const OcsState *state)
{
    g_autofree char *text = ocs_state_to_text(state);
    return state->mode == REG_EXPAND_SZ ? ocs_expand(text) : g_steal_pointer(&text);
}

gint64 ocs_state_to_number(const OcsState *state)
{
    DWORD number = 0;
    if (!state->exists || state->mode != REG_DWORD || g_bytes_get_size(state->contents) != sizeof number)
        return -1;
    memcpy(&number, g_bytes_get_data(state->contents, NULL), sizeof number);
    return number;
}

void ocs_state_set_number(OcsState *state, DWORD number)
{
    ocs_state_set_contents(state, &number, sizeof number);
    state->mode = REG_DWORD;
}

gboolean ocs_registry_read(const OcsPlace *place, OcsState *state, GError **error)
{
    g_auto(OcsKey) key = NULL;
    LSTATUS status = ocs_key_open(place->key, place->bits, KEY_QUERY_VALUE, &key);
    if (status == ERROR_SUCCESS && !place->value)
        state->exists = TRUE;
    else if (status == ERROR_SUCCESS)
        status = ocs_key_read(key, place->value, state);
    return status == ERROR_SUCCESS || status == ERROR_FILE_NOT_FOUND ||
           ocs_win32_fail(error, place->key, (DWORD)status);
}

OcsState *ocs_registry_read_variable(const char *key, const char *name)
{
    OcsState *state = ocs_state_new();
    ocs_registry_read(&(OcsPlace){key, name, 64}, state, NULL);
    return state;
}

char *ocs_registry_read_setting(const char *key, const char *name, gint64 bits)
{
    g_autoptr(OcsState) state = ocs_state_new();
    ocs_registry_read(&(OcsPlace){key, name, bits}, state, NULL);
    return ocs_state_to_setting(state);
}

static LSTATUS create_key(const OcsPlace *place)
{
    g_autofree wchar_t *path = path_in_hive(place->key);
    g_auto(OcsKey) key = NULL;
    return RegCreateKeyExW(hive_of(place->key), path, 0, NULL, 0, KEY_READ | view_of(place->bits), NULL, &key, NULL);
}

/* Windows would take its values along, and calls subkeys a lack of rights. */
static LSTATUS delete_empty_key(const OcsPlace *place)
{
    g_autofree wchar_t *path = path_in_hive(place->key);
    g_auto(OcsKey) key = NULL;
    DWORD subkeys = 0;
    DWORD values = 0;
    LSTATUS status = ocs_key_open(place->key, place->bits, KEY_QUERY_VALUE, &key);
    if (status == ERROR_SUCCESS)
        status = RegQueryInfoKeyW(key, NULL, NULL, NULL, &subkeys, NULL, NULL, &values, NULL, NULL, NULL, NULL);
    if (status != ERROR_SUCCESS)
        return status;
    return subkeys || values ? ERROR_DIR_NOT_EMPTY
                             : RegDeleteKeyExW(hive_of(place->key), path, view_of(place->bits), 0);
}

static LSTATUS write_value(const OcsPlace *place, const OcsState *state)
{
    g_autofree wchar_t *name = ocs_wide(place->value);
    g_auto(OcsKey) key = NULL;
    LSTATUS status = ocs_key_open(place->key, place->bits, KEY_SET_VALUE | KEY_QUERY_VALUE, &key);
    if (status == ERROR_SUCCESS && !state->exists)
        status = RegDeleteValueW(key, name);
    else if (status == ERROR_SUCCESS)
        status = RegSetValueExW(key, name, 0, (DWORD)state->mode, g_bytes_get_data(state->contents, NULL),
                                (DWORD)g_bytes_get_size(state->contents));
    return status == ERROR_SUCCESS ? RegFlushKey(key) : status;
}

gboolean ocs_check_written(const char *target, DWORD code, GError **error)
{
    g_autofree char *reason = code == ERROR_SUCCESS ? NULL : ocs_win32_describe(code);
    const gboolean in_the_way =
        code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND || code == ERROR_DIR_NOT_EMPTY;
    return !reason || ocs_fail(error, in_the_way ? OCS_ERROR_REFUSED : OCS_ERROR_FAILED, "%s: %s", target, reason);
}

gboolean ocs_registry_write(const OcsPlace *place, const OcsState *state, GError **error)
{
    LSTATUS status = ERROR_SUCCESS;
    if (place->value)
        status = write_value(place, state);
    else
        status = state->exists ? create_key(place) : delete_empty_key(place);
    ocs_win32_log((DWORD)status, "Write %s “%s”", place->key, place->value ? place->value : "");
    if (!ocs_check_written(place->key, (DWORD)status, error))
        return FALSE;

    /* Explorer then gives the new value to the programs that it starts. */
    if (g_str_has_suffix(place->key, "\\Environment"))
        SendMessageTimeoutW(HWND_BROADCAST, WM_SETTINGCHANGE, 0, (LPARAM)L"Environment", SMTO_ABORTIFHUNG, BROADCAST_MS,
                            NULL);
    return TRUE;
}
