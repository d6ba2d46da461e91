/* ask-helper HELPER REQUESTS: stands in for a front end on Windows. Starts the helper in the working folder, sends it
 * each line of a file, and prints its answers. */
#include <stdio.h>
#include <windows.h>

#define PIPE "\\\\.\\pipe\\opencl-setup-00000000-0000-4000-8000-000000000000"

int main(int argc, char **argv)
{
    static char line[1 << 20];
    FILE *requests = argc == 3 ? fopen(argv[2], "rb") : NULL;
    const HANDLE pipe =
        CreateNamedPipeA(PIPE, PIPE_ACCESS_DUPLEX, PIPE_TYPE_BYTE, 1, sizeof line, sizeof line, 0, NULL);
    char command[] = "helper " PIPE;
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION helper;
    if (!requests || !CreateProcessA(argv[1], command, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &helper))
        return 1;
    ConnectNamedPipe(pipe, NULL);
    DWORD count = 0;
    while (fgets(line, sizeof line, requests)) {
        WriteFile(pipe, line, (DWORD)strlen(line), &count, NULL);
        for (char byte = 0; byte != '\n' && ReadFile(pipe, &byte, 1, &count, NULL);)
            putchar(byte);
    }
    CloseHandle(pipe);
    return (int)WaitForSingleObject(helper.hProcess, INFINITE);
}
