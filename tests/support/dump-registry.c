/* dump-registry KEY...: prints every key and value below those keys, with types and bytes. One process does what takes
 * reg.exe one for each key. */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static void print_text(const wchar_t *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        printf(text[i] < ' ' || text[i] > '~' ? "<%x>" : "%c", text[i]);
}

static void dump(HKEY parent, const wchar_t *path)
{
    static wchar_t name[16384];
    static wchar_t data[1 << 16];
    HKEY key = NULL;
    if (RegOpenKeyExW(parent, path, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return;
    print_text(path, wcslen(path));
    puts(":");
    for (DWORD i = 0, type = 0, length = ARRAYSIZE(name), size = sizeof data;
         RegEnumValueW(key, i, name, &length, NULL, &type, (BYTE *)data, &size) == ERROR_SUCCESS;
         i++, length = ARRAYSIZE(name), size = sizeof data) {
        print_text(name, length);
        printf(" %lu %lu ", type, size);
        print_text(data, (size + 1) / 2);
        putchar('\n');
    }
    wchar_t child[256];
    for (DWORD i = 0; RegEnumKeyW(key, i, child, ARRAYSIZE(child)) == ERROR_SUCCESS; i++)
        dump(key, child);
    RegCloseKey(key);
}

int wmain(int count, wchar_t **keys)
{
    for (int i = 1; i < count; i++)
        dump(wcsstr(keys[i], L"HKEY_CURRENT_USER") ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE, wcschr(keys[i], '\\') + 1);
    return 0;
}
