/* Follows each process as a debugger, to bring the witness in before the program's own code runs.
 *
 * A debugger slows every exception, and some programs mind it. So a process is released as soon as it has the witness
 * and a loader that knows layers: the witness then reports by itself, and reaches that process's children as a layer.
 */
#include "watcher/watcher.h"

#include <psapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define BREAKPOINT_OF_32_BITS 0x4000001FU
#define THREAD_NAME 0x406D1388U
#define HANDLE_NOT_CLOSABLE 0xC0000235U

typedef struct Process Process;
struct Process {
    Process *next;
    DWORD number;
    HANDLE handle;
    wchar_t program[PATH_SIZE];
    DWORD greeted; /* by the breakpoint with which the system starts it; a 32-bit one gets a second kind */
    bool has_witness;
    bool has_layers;
    bool is_released;
};

static Process *processes;

static Process *find_process(DWORD number)
{
    Process *process = processes;
    while (process && process->number != number)
        process = process->next;
    return process;
}

static const wchar_t *name_file(HANDLE file, wchar_t path[PATH_SIZE])
{
    if (GetFinalPathNameByHandleW(file, path, PATH_SIZE, 0) >= PATH_SIZE)
        *path = L'\0';
    return wcsncmp(path, L"\\\\?\\", 4) == 0 && path[5] == ':' ? path + 4 : path;
}

static const wchar_t *base_name(const wchar_t *path)
{
    const wchar_t *slash = wcsrchr(path, L'\\');
    return slash ? slash + 1 : path;
}

/* IsWow64Process() is false for Arm programs too, which would get an x86-64 address. */
static bool is_x86_64(const CREATE_PROCESS_DEBUG_INFO *created)
{
    typedef BOOL(WINAPI * AskMachine)(HANDLE, USHORT *, USHORT *);
    const AskMachine ask = (AskMachine)(void *)GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "IsWow64Process2");
    USHORT emulated = 0;
    USHORT native = 0;
    /* A .NET program for any processor runs as x86-64 there, although its header says x86. */
    if (ask && ask(created->hProcess, &emulated, &native) && native == IMAGE_FILE_MACHINE_AMD64)
        return emulated == IMAGE_FILE_MACHINE_UNKNOWN;
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS64 headers;
    const char *image = created->lpBaseOfImage;
    return ReadProcessMemory(created->hProcess, image, &start, sizeof start, NULL) &&
           ReadProcessMemory(created->hProcess, image + start.e_lfanew, &headers, sizeof headers, NULL) &&
           headers.FileHeader.Machine == IMAGE_FILE_MACHINE_AMD64;
}

/* The call is made once the program's imports are loaded, and before its own code runs. */
static void send_witness(const CREATE_PROCESS_DEBUG_INFO *created)
{
    wchar_t path[PATH_SIZE + sizeof OCS_WITNESS_FILE] = L"";
    GetModuleFileNameW(NULL, path, PATH_SIZE);
    memcpy(path + (base_name(path) - path), L"" OCS_WITNESS_FILE, sizeof(L"" OCS_WITNESS_FILE));
    const SIZE_T size = (wcslen(path) + 1) * sizeof *path;
    void *copy = VirtualAllocEx(created->hProcess, NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    const FARPROC load = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "LoadLibraryW");
    if (copy && WriteProcessMemory(created->hProcess, copy, path, size, NULL))
        QueueUserAPC((PAPCFUNC)(void *)load, created->hThread, (ULONG_PTR)copy);
}

static void on_process(DWORD number, const CREATE_PROCESS_DEBUG_INFO *created)
{
    Process *process = calloc(1, sizeof *process);
    wchar_t path[PATH_SIZE] = L"";
    const wchar_t *program = name_file(created->hFile, path);
    CloseHandle(created->hFile);
    if (!process)
        return;
    process->next = processes;
    process->number = number;
    wmemcpy(process->program, program, wcslen(program) + 1);
    processes = process;
    /* The system closes its own handle when the process is released. */
    DuplicateHandle(GetCurrentProcess(), created->hProcess, GetCurrentProcess(), &process->handle, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    watcher_say(number, "start", program);
    if (is_x86_64(created))
        send_witness(created);
}

static bool mentions(HANDLE file, const char *word)
{
    const size_t length = strlen(word);
    const DWORD size = GetFileSize(file, NULL);
    const HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    const char *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    bool found = false;
    for (size_t at = 0; bytes && !found && at + length <= size; at++)
        found = memcmp(bytes + at, word, length) == 0;
    if (bytes)
        UnmapViewOfFile(bytes);
    if (mapping)
        CloseHandle(mapping);
    return found;
}

static void on_library(Process *process, HANDLE file)
{
    wchar_t buffer[PATH_SIZE] = L"";
    const wchar_t *path = name_file(file, buffer);
    watcher_say(process->number, "load", path);
    process->has_witness |= _wcsicmp(base_name(path), L"" OCS_WITNESS_FILE) == 0;
    process->has_layers |= _wcsnicmp(base_name(path), L"OpenCL", 6) == 0 && !wcsstr(path, L"opencl-setup-witness") &&
                           mentions(file, "OPENCL_LAYERS");
    if (file)
        CloseHandle(file);
}

static void say_crash(const Process *process, DWORD code)
{
    wchar_t name[16];
    swprintf(name, sizeof name / sizeof *name, L"0x%08lX", code);
    watcher_say(process->number, "crash", name);
}

static DWORD on_exception(Process *process, const EXCEPTION_DEBUG_INFO *exception)
{
    const EXCEPTION_RECORD *record = &exception->ExceptionRecord;
    const DWORD greeting = record->ExceptionCode == EXCEPTION_BREAKPOINT    ? 1
                           : record->ExceptionCode == BREAKPOINT_OF_32_BITS ? 2
                                                                            : 0;
    /* These are raised only under a debugger, so the program need not have a handler. */
    const bool is_ours = (greeting & ~process->greeted) || record->ExceptionCode == STATUS_INVALID_HANDLE ||
                         record->ExceptionCode == HANDLE_NOT_CLOSABLE || record->ExceptionCode == THREAD_NAME;
    process->greeted |= greeting;
    if (exception->dwFirstChance)
        return is_ours ? DBG_CONTINUE : DBG_EXCEPTION_NOT_HANDLED;
    MEMORY_BASIC_INFORMATION memory = {0};
    wchar_t module[PATH_SIZE] = L"";
    say_crash(process, record->ExceptionCode);
    VirtualQueryEx(process->handle, record->ExceptionAddress, &memory, sizeof memory);
    if (memory.AllocationBase && K32GetModuleFileNameExW(process->handle, memory.AllocationBase, module, PATH_SIZE))
        watcher_say(process->number, "frame", module);
    return DBG_EXCEPTION_NOT_HANDLED;
}

/* As against a negative number that a program returns, or Ctrl+C. */
static bool is_exception(DWORD status)
{
    return (HIWORD(status) == 0xC000 && status != STATUS_CONTROL_C_EXIT) || status == EXCEPTION_BREAKPOINT ||
           status == OCS_STATUS_CXX_ERROR || status == OCS_STATUS_DOTNET_ERROR;
}

static void forget(Process *process, DWORD status)
{
    /* A policy or a scanner may have refused the witness. One that crashed at its start had no time for it. */
    if (!process->has_witness && !is_exception(status))
        watcher_say(process->number, "blind", process->program);
    if (process->is_released && is_exception(status))
        say_crash(process, status);
    Process **link = &processes;
    while (*link != process)
        link = &(*link)->next;
    *link = process->next;
    CloseHandle(process->handle);
    free(process);
}

static DWORD on_event(const DEBUG_EVENT *event)
{
    Process *process = find_process(event->dwProcessId);
    if (event->dwDebugEventCode == CREATE_PROCESS_DEBUG_EVENT)
        on_process(event->dwProcessId, &event->u.CreateProcessInfo);
    else if (process && event->dwDebugEventCode == LOAD_DLL_DEBUG_EVENT)
        on_library(process, event->u.LoadDll.hFile);
    else if (process && event->dwDebugEventCode == EXCEPTION_DEBUG_EVENT)
        return on_exception(process, &event->u.Exception);
    else if (process && event->dwDebugEventCode == EXIT_PROCESS_DEBUG_EVENT)
        forget(process, event->u.ExitProcess.dwExitCode);
    return DBG_CONTINUE;
}

void watcher_follow(DWORD milliseconds)
{
    DEBUG_EVENT event;
    if (WaitForDebugEvent(&event, milliseconds))
        ContinueDebugEvent(event.dwProcessId, event.dwThreadId, on_event(&event));
    else if (GetLastError() != ERROR_SEM_TIMEOUT)
        Sleep(milliseconds);
    for (Process *process = processes, *next = NULL; process; process = next) {
        DWORD status = 0;
        next = process->next;
        if (!process->is_released && process->has_witness && process->has_layers)
            process->is_released = DebugActiveProcessStop(process->number);
        else if (process->is_released && WaitForSingleObject(process->handle, 0) == WAIT_OBJECT_0 &&
                 GetExitCodeProcess(process->handle, &status))
            forget(process, status);
    }
}

void watcher_await_end(DWORD number, HANDLE handle)
{
    Process *process = find_process(number) ? NULL : calloc(1, sizeof *process);
    if (!process) {
        CloseHandle(handle);
        return;
    }
    *process =
        (Process){.next = processes, .number = number, .handle = handle, .has_witness = true, .is_released = true};
    processes = process;
}

bool watcher_has_processes(void)
{
    return processes != NULL;
}

void watcher_release_all(void)
{
    while (processes) {
        DWORD status = 0;
        GetExitCodeProcess(processes->handle, &status);
        if (!processes->is_released)
            DebugActiveProcessStop(processes->number);
        forget(processes, status);
    }
}
