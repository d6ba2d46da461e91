/* The one file in the folder that goes on PATH. The real command lies beside GTK's DLLs, which other programs must not
 * find there. */
#include <windows.h>

#include <stdio.h>
#include <wchar.h>

#define PATH_SIZE 4096
#define FROM_HERE L"\\..\\bin\\opencl-setup.exe"

/* Ctrl+C reaches the command too, which finishes its step. */
static BOOL WINAPI outlast(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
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
        fprintf(stderr, "opencl-setup: Cannot start %ls (error %lu). Install OpenCL Setup again.\n", program,
                GetLastError());
        return 1;
    }
    DWORD status = 1;
    WaitForSingleObject(started.hProcess, INFINITE);
    GetExitCodeProcess(started.hProcess, &status);
    return (int)status;
}
