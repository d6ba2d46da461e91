#include "watcher/watcher.h"

#include <stdio.h>

void watcher_say(DWORD process, const char *kind, const wchar_t *text)
{
    char narrow[OCS_WATCH_TEXT_SIZE / 2] = "";
    char line[OCS_WATCH_TEXT_SIZE + 64];
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, sizeof narrow - 1, NULL, NULL);
    int used = snprintf(line, sizeof line, "%lu\t%s\t", process, kind);
    for (const char *at = narrow; *at; at++) {
        if (*at == '\\')
            line[used++] = '\\';
        line[used++] = *at;
    }
    used += snprintf(line + used, sizeof line - (size_t)used, "\t\t\n");

    wchar_t path[PATH_SIZE] = L"";
    GetEnvironmentVariableW(L"" OCS_WATCH_LOG, path, PATH_SIZE);
    const HANDLE file = CreateFileW(path, FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                    NULL, OPEN_EXISTING, 0, NULL);
    DWORD written = 0;
    if (file == INVALID_HANDLE_VALUE)
        return;
    WriteFile(file, line, (DWORD)used, &written, NULL);
    CloseHandle(file);
}
