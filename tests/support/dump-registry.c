/* dump-registry KEY...: prints every key and value below those keys, with types and bytes. One process does what takes
 * reg.exe one for each key. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

static void dump(HKEY parent, const char *path)
{
    static char name[16384];
    static BYTE data[1 << 17];
    HKEY key = NULL;
    if (RegOpenKeyExA(parent, path, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return;
    printf("[%s]\n", path);
    for (DWORD i = 0, type = 0, length = sizeof name, size = sizeof data;
         RegEnumValueA(key, i, name, &length, NULL, &type, data, &size) == ERROR_SUCCESS;
         i++, length = sizeof name, size = sizeof data) {
        printf("%s %lu ", name, type);
        for (DWORD byte = 0; byte < size; byte++)
            printf(data[byte] < ' ' ? "\\%d" : "%c", data[byte]);
        putchar('\n');
    }
    char child[256];
    for (DWORD i = 0; RegEnumKeyA(key, i, child, sizeof child) == ERROR_SUCCESS; i++)
        dump(key, child);
    RegCloseKey(key);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        dump(strstr(argv[i], "HKEY_CURRENT_USER") ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE, strchr(argv[i], '\\') + 1);
    return 0;
}
