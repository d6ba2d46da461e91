/* Watching as a debugger does, which follows every child and sees each DLL and each crash. */
#include "os/watched.h"

#include "formats/watch-protocol.h"
#include "os/windows/account.h"

#include "os/paths.h"
#include "os/sdk.h"
#include <string.h>

#define POLL_MS 50
#define PATH_SIZE 2048
#define BLOCK_SIZE 65536
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
#define BREAKPOINT_OF_32_BITS 0x4000001FU

typedef struct {
    HANDLE handle;       /* the system closes it */
    GHashTable *modules; /* paths, by their address */
    DWORD greeted;       /* by the breakpoint with which the system starts it; a 32-bit one gets a second kind */
} Process;

struct OcsWatched {
    DWORD first;
    gboolean ended;
    DWORD status;
    GHashTable *processes; /* by number */
    char *log;
    HANDLE output; /* the file that it prints to, open for reading, or NULL */
    gboolean was_stopped;
};

static void process_free(void *data)
{
    Process *process = data;
    g_hash_table_unref(process->modules);
    g_free(process);
}

static void say(const OcsWatched *watched, DWORD process, const char *kind, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_autofree char *line = g_strdup_printf("%lu\t%s\t%s\t\t\n", process, kind, escaped->str);
    g_autofree wchar_t *path = ocs_wide(watched->log);
    g_auto(OcsHandle) file = CreateFileW(path, FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                         NULL, OPEN_EXISTING, 0, NULL);
    DWORD written = 0;
    WriteFile(file, line, (DWORD)strlen(line), &written, NULL);
}

/* Ctrl+C reaches the command too, and is for it to answer. Unlike ignoring it, a handler is not inherited. */
static volatile LONG interrupted;
static BOOL WINAPI on_key(DWORD event)
{
    interrupted = TRUE;
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

static gboolean start(const OcsCommand *command, char **environment, DWORD flags, STARTUPINFOW *startup,
                      PROCESS_INFORMATION *started, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (guint i = 1; command->words[i]; i++)
        g_ptr_array_add(arguments, command->words[i]);
    g_autofree wchar_t *line = ocs_command_line(command->program, arguments);
    g_autofree wchar_t *folder = command->folder ? ocs_wide(command->folder) : NULL;
    g_autoptr(GArray) block = ocs_environment_block(environment);
    if (!ocs_create_process(TRUE, NULL, line, flags | CREATE_UNICODE_ENVIRONMENT, block->data, folder, startup,
                            started))
        return ocs_win32_fail(error, command->program, GetLastError());
    CloseHandle(started->hThread);
    if (!command->is_windowed)
        SetConsoleCtrlHandler(on_key, TRUE);
    return TRUE;
}

static STARTUPINFOW own_streams(void)
{
    return (STARTUPINFOW){.cb = sizeof(STARTUPINFOW),
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
}

gboolean ocs_command_run(const OcsCommand *command, const OcsUser *user G_GNUC_UNUSED, gint64 *status, GError **error)
{
    STARTUPINFOW startup = own_streams();
    PROCESS_INFORMATION started;
    DWORD code = 0;
    if (!start(command, command->environment, 0, &startup, &started, error))
        return FALSE;
    WaitForSingleObject(started.hProcess, INFINITE);
    GetExitCodeProcess(started.hProcess, &code);
    CloseHandle(started.hProcess);
    *status = code;
    return TRUE;
}

gboolean ocs_witness_join(char ***environment G_GNUC_UNUSED, const OcsUser *user G_GNUC_UNUSED,
                          const char *folder G_GNUC_UNUSED, const char *log G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return FALSE;
}

/* Only a file is read, since a pipe of ours would break when we leave. A window's command gets one in `folder`. Returns
 * that, or NULL. */
static HANDLE tap(OcsWatched *watched, STARTUPINFOW *startup, const char *folder, gboolean is_windowed)
{
    g_autofree char *path = g_build_filename(folder, "output", NULL);
    g_autofree wchar_t *wide = ocs_wide(path);
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    const HANDLE own =
        is_windowed ? CreateFileW(wide, FILE_APPEND_DATA, SHARE_ALL, &inherited, CREATE_NEW, 0, NULL) : NULL;
    if (own && own != INVALID_HANDLE_VALUE)
        startup->hStdOutput = startup->hStdError = own;
    const HANDLE file = GetFileType(startup->hStdError) == FILE_TYPE_DISK ? startup->hStdError : startup->hStdOutput;
    const HANDLE output = GetFileType(file) == FILE_TYPE_DISK ? ReOpenFile(file, GENERIC_READ, SHARE_ALL, 0) : NULL;
    watched->output = output == INVALID_HANDLE_VALUE ? NULL : output;
    if (watched->output)
        SetFilePointerEx(output, (LARGE_INTEGER){.QuadPart = 0}, NULL, FILE_END);
    return own;
}

static void read_output(const OcsWatched *watched, GString *output)
{
    LARGE_INTEGER place;
    LARGE_INTEGER size;
    if (!watched->output || !GetFileSizeEx(watched->output, &size) ||
        !SetFilePointerEx(watched->output, (LARGE_INTEGER){.QuadPart = 0}, &place, FILE_CURRENT) ||
        place.QuadPart >= size.QuadPart)
        return;
    place.QuadPart = MAX(place.QuadPart, size.QuadPart - BLOCK_SIZE);
    g_autofree char *block = g_malloc(BLOCK_SIZE);
    DWORD count = 0;
    if (SetFilePointerEx(watched->output, place, NULL, FILE_BEGIN) &&
        ReadFile(watched->output, block, BLOCK_SIZE, &count, NULL))
        g_string_append_len(output, block, count);
}

OcsWatched *ocs_watched_start(const OcsCommand *command, const OcsUser *user G_GNUC_UNUSED, const char *folder,
                              const char *log, GError **error)
{
    g_autofree OcsWatched *watched = g_new0(OcsWatched, 1);
    STARTUPINFOW startup = own_streams();
    g_auto(OcsHandle) inlet = tap(watched, &startup, folder, command->is_windowed);
    PROCESS_INFORMATION started;
    /* A debugger's child would get a slower heap, and a missing DLL would wait in a message box. */
    g_auto(GStrv) environment = g_environ_setenv(g_strdupv(command->environment), "_NO_DEBUG_HEAP", "1", TRUE);
    environment = g_environ_setenv(environment, OCS_WATCH_LOG, log, TRUE);
    const UINT mode = SetErrorMode(SEM_FAILCRITICALERRORS);
    const gboolean runs = start(command, environment, DEBUG_PROCESS | (command->is_windowed ? CREATE_NO_WINDOW : 0),
                                &startup, &started, error);
    SetErrorMode(mode);
    if (!runs) {
        ocs_handle_close(watched->output);
        return NULL;
    }
    DebugSetProcessKillOnExit(FALSE);
    CloseHandle(started.hProcess);
    watched->first = started.dwProcessId;
    watched->processes = g_hash_table_new_full(NULL, NULL, NULL, process_free);
    watched->log = g_strdup(log);
    return g_steal_pointer(&watched);
}

/* Closes the file. */
static const char *add_module(const Process *process, HANDLE file, void *address)
{
    wchar_t wide[PATH_SIZE] = L"";
    GetFinalPathNameByHandleW(file, wide, PATH_SIZE, 0);
    ocs_handle_close(file);
    char *path = ocs_narrow(wcsncmp(wide, L"\\\\?\\", 4) == 0 && wide[5] == ':' ? wide + 4 : wide);
    g_hash_table_insert(process->modules, address, path);
    return path;
}

/* The call is made once the program's imports are loaded, and before its own code runs. */
static gboolean send_witness(const CREATE_PROCESS_DEBUG_INFO *created)
{
    g_autofree char *witness = ocs_os_witness_path();
    g_autofree wchar_t *path = ocs_wide(witness);
    const SIZE_T size = (wcslen(path) + 1) * sizeof *path;
    BOOL is_32_bit = TRUE;
    void *copy = IsWow64Process(created->hProcess, &is_32_bit) && !is_32_bit
                     ? VirtualAllocEx(created->hProcess, NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE)
                     : NULL;
    return copy && WriteProcessMemory(created->hProcess, copy, path, size, NULL) &&
           QueueUserAPC((PAPCFUNC)ocs_kernel_function("LoadLibraryW"), created->hThread, (ULONG_PTR)copy);
}

static void on_process(const OcsWatched *watched, DWORD number, const CREATE_PROCESS_DEBUG_INFO *created)
{
    Process *process = g_new0(Process, 1);
    *process = (Process){created->hProcess, g_hash_table_new_full(NULL, NULL, NULL, g_free), 0};
    g_hash_table_insert(watched->processes, GUINT_TO_POINTER(number), process);
    const char *path = add_module(process, created->hFile, created->lpBaseOfImage);
    say(watched, number, "start", path);
    if (!send_witness(created))
        say(watched, number, "blind", path);
}

static DWORD on_exception(const OcsWatched *watched, Process *process, DWORD number,
                          const EXCEPTION_DEBUG_INFO *exception)
{
    const EXCEPTION_RECORD *record = &exception->ExceptionRecord;
    const DWORD greeting = record->ExceptionCode == EXCEPTION_BREAKPOINT    ? 1
                           : record->ExceptionCode == BREAKPOINT_OF_32_BITS ? 2
                                                                            : 0;
    /* Closing a bad handle is an exception only under a debugger. */
    const gboolean is_ours = (greeting & ~process->greeted) || record->ExceptionCode == STATUS_INVALID_HANDLE;
    process->greeted |= greeting;
    if (exception->dwFirstChance)
        return is_ours ? DBG_CONTINUE : DBG_EXCEPTION_NOT_HANDLED;
    /* Windows tells a debugger of an import that is missing in this way. The exit status says it too. */
    g_autofree char *unstarted = ocs_os_explain_status(record->ExceptionCode);
    if (unstarted)
        return DBG_EXCEPTION_NOT_HANDLED;
    g_autofree char *name = g_strdup_printf("0x%08lX", record->ExceptionCode);
    MEMORY_BASIC_INFORMATION memory = {0};
    VirtualQueryEx(process->handle, record->ExceptionAddress, &memory, sizeof memory);
    const char *module = g_hash_table_lookup(process->modules, memory.AllocationBase);
    say(watched, number, "crash", name);
    if (module)
        say(watched, number, "frame", module);
    return DBG_EXCEPTION_NOT_HANDLED;
}

static DWORD on_event(OcsWatched *watched, const DEBUG_EVENT *event)
{
    const DWORD number = event->dwProcessId;
    Process *process = g_hash_table_lookup(watched->processes, GUINT_TO_POINTER(number));
    if (event->dwDebugEventCode == CREATE_PROCESS_DEBUG_EVENT) {
        on_process(watched, number, &event->u.CreateProcessInfo);
    } else if (process && event->dwDebugEventCode == LOAD_DLL_DEBUG_EVENT) {
        say(watched, number, "load", add_module(process, event->u.LoadDll.hFile, event->u.LoadDll.lpBaseOfDll));
    } else if (process && event->dwDebugEventCode == EXCEPTION_DEBUG_EVENT) {
        return on_exception(watched, process, number, &event->u.Exception);
    } else if (event->dwDebugEventCode == EXIT_PROCESS_DEBUG_EVENT) {
        watched->ended |= number == watched->first;
        watched->status = number == watched->first ? event->u.ExitProcess.dwExitCode : watched->status;
        g_hash_table_remove(watched->processes, GUINT_TO_POINTER(number));
    }
    return DBG_CONTINUE;
}

OcsWatchedState ocs_watched_wait(OcsWatched *watched, GString *output)
{
    read_output(watched, output);
    DEBUG_EVENT event;
    if (WaitForDebugEvent(&event, POLL_MS))
        ContinueDebugEvent(event.dwProcessId, event.dwThreadId, on_event(watched, &event));
    /* A child's first event may come after its parent's last. */
    if (watched->ended && g_hash_table_size(watched->processes) == 0 && WaitForDebugEvent(&event, POLL_MS))
        ContinueDebugEvent(event.dwProcessId, event.dwThreadId, on_event(watched, &event));
    return !watched->ended                         ? OCS_WATCHED_RUNS
           : g_hash_table_size(watched->processes) ? OCS_WATCHED_LEFT_CHILDREN
                                                   : OCS_WATCHED_ENDED;
}

gboolean ocs_watched_has_process(const OcsWatched *watched, gint64 process)
{
    return g_hash_table_contains(watched->processes, GUINT_TO_POINTER(process));
}

gboolean ocs_watched_was_interrupted(const OcsWatched *watched G_GNUC_UNUSED)
{
    return InterlockedExchange(&interrupted, FALSE);
}

void ocs_watched_stop(OcsWatched *watched)
{
    GHashTableIter next;
    void *process = NULL;
    watched->was_stopped = TRUE;
    for (g_hash_table_iter_init(&next, watched->processes); g_hash_table_iter_next(&next, NULL, &process);)
        TerminateProcess(((const Process *)process)->handle, STATUS_CONTROL_C_EXIT);
}

void ocs_watched_finish(OcsWatched *watched, OcsWatch *watch, GString *output)
{
    GHashTableIter next;
    void *number = NULL;
    for (g_hash_table_iter_init(&next, watched->processes); g_hash_table_iter_next(&next, &number, NULL);)
        DebugActiveProcessStop(GPOINTER_TO_UINT(number));
    watch->status = watched->status == STATUS_CONTROL_C_EXIT ? 0 : watched->status;
    watch->was_stopped = watched->was_stopped;
    watch->has_terminal = !watched->output;
    read_output(watched, output);
    ocs_handle_close(watched->output);
    SetConsoleCtrlHandler(on_key, FALSE);
    g_hash_table_unref(watched->processes);
    g_free(watched->log);
    g_free(watched);
}
