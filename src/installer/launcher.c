/* Starts the program that LAUNCHER_TARGET names, from this file's folder. It stands on PATH, where other programs must
 * not find the DLLs that lie beside the real command, and at the top of the ZIP, where people look. */
#include <windows.h>

#include <stdio.h>
#include <wchar.h>

#define PATH_SIZE 4096
#define FROM_HERE L"/" LAUNCHER_TARGET

/* Ctrl+C reaches the command too, which finishes its step. */
static BOOL WINAPI outlast(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

/* Opened inside a ZIP, this file is unpacked alone. */
static void complain(const wchar_t *program, DWORD code)
{
    wchar_t text[2 * PATH_SIZE];
    swprintf(text, sizeof text / sizeof *text,
             L"Cannot start %ls (error %lu). If you have the ZIP file, extract all of it first. Otherwise, install "
             L"OpenCL Setup again.",
             program, code);
    if (LAUNCHER_HAS_WINDOW)
        MessageBoxW(NULL, text, L"OpenCL Setup", MB_ICONERROR);
    else
        fprintf(stderr, "opencl-setup: %ls\n", text);
}

int main(void)
{
    wchar_t relative[PATH_SIZE + sizeof FROM_HERE] = L"";
    wchar_t program[PATH_SIZE] = L"";
    GetModuleFileNameW(NULL, relative, PATH_SIZE);
    wchar_t *name = wcsrchr(relative, L'\\');
    memcpy(name ? name : relative, FROM_HERE, sizeof FROM_HERE);
    GetFullPathNameW(relative, PATH_SIZE, program, NULL);

    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started;
    SetConsoleCtrlHandler(outlast, TRUE);
    if (!CreateProcessW(program, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &startup, &started)) {
        complain(program, GetLastError());
        return 1;
    }
    DWORD status = 0;
    if (!LAUNCHER_HAS_WINDOW && WaitForSingleObject(started.hProcess, INFINITE) == WAIT_OBJECT_0)
        GetExitCodeProcess(started.hProcess, &status);
    return (int)status;
}
