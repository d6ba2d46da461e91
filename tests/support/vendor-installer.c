/* A vendor's installer, which does as its variables say. */
#include <windows.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const char *code = getenv("VENDOR_CODE");
    const char *log = getenv("VENDOR_LOG");
    const char *runtime = getenv("VENDOR_RUNTIME");
    if (getenv("VENDOR_HANDS_OVER")) {
        STARTUPINFOA startup = {.cb = sizeof startup};
        PROCESS_INFORMATION started;
        SetEnvironmentVariableA("VENDOR_HANDS_OVER", NULL);
        SetEnvironmentVariableA("VENDOR_IS_SLOW", "1");
        return !CreateProcessA(NULL, GetCommandLineA(), NULL, NULL, FALSE, 0, NULL, NULL, &startup, &started);
    }
    if (getenv("VENDOR_IS_SLOW"))
        Sleep(4000);
    if (runtime && *runtime)
        RegSetKeyValueA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Khronos\\OpenCL\\Vendors", runtime, REG_DWORD, &(DWORD){0},
                        sizeof(DWORD));
    FILE *file = log && argc > 2 && _stricmp(argv[argc - 2], "-log") == 0 ? fopen(argv[argc - 1], "w") : NULL;
    if (file) {
        fputs(log, file);
        fclose(file);
    }
    return code ? (int)strtol(code, NULL, 10) : 0;
}
