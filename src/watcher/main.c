#include "watcher/watcher.h"

#include <wchar.h>

#define POLL_MS 25
#define NAMING_MS 2000

/* Ctrl+C reaches the command too, and is for it to answer. Unlike ignoring it, a handler is not inherited. */
static BOOL WINAPI outlast(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

/* The job tells of the children of a process that has been released, and can end them all. */
static HANDLE new_job(HANDLE news)
{
    const HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK};
    JOBOBJECT_ASSOCIATE_COMPLETION_PORT port = {NULL, news};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    SetInformationJobObject(job, JobObjectAssociateCompletionPortInformation, &port, sizeof port);
    return job;
}

/* Wine tells of a process before it has mapped the file that gives it its name. */
static bool await_name(HANDLE process, wchar_t path[PATH_SIZE])
{
    for (DWORD waited = 0; waited < NAMING_MS; waited += POLL_MS) {
        DWORD length = PATH_SIZE;
        if (QueryFullProcessImageNameW(process, 0, path, &length))
            return true;
        if (WaitForSingleObject(process, POLL_MS) != WAIT_TIMEOUT)
            break;
    }
    return false;
}

/* Windows' own programs use no OpenCL, and their children are told of in turn. */
static void say_child(DWORD number)
{
    wchar_t path[PATH_SIZE] = L"";
    wchar_t windows[MAX_PATH] = L"";
    const UINT prefix = GetSystemWindowsDirectoryW(windows, MAX_PATH);
    const HANDLE process = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, number);
    if (!process)
        return;
    if (await_name(process, path) && (_wcsnicmp(path, windows, prefix) != 0 || path[prefix] != L'\\'))
        watcher_say(number, "child", path);
    watcher_await_end(number, process);
}

static void read_news(HANDLE news)
{
    DWORD message = 0;
    ULONG_PTR key = 0;
    OVERLAPPED *number = NULL;
    while (GetQueuedCompletionStatus(news, &message, &key, &number, 0)) {
        if (message == JOB_OBJECT_MSG_NEW_PROCESS)
            say_child((DWORD)(ULONG_PTR)number);
    }
}

static bool is_empty(HANDLE job)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts = {0};
    QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts, sizeof counts, NULL);
    return counts.ActiveProcesses == 0;
}

static void follow(HANDLE job, HANDLE news, HANDLE leash)
{
    DWORD waiting = 0;
    char order = 0;
    do {
        watcher_follow(POLL_MS);
        read_news(news);
        if (waiting && ReadFile(leash, &order, 1, &waiting, NULL))
            TerminateJobObject(job, STATUS_CONTROL_C_EXIT);
    } while ((watcher_has_processes() || !is_empty(job)) && PeekNamedPipe(leash, NULL, 0, NULL, &waiting, NULL));
    watcher_release_all();
}

/* The command must not inherit it. */
static HANDLE take_pipe(const wchar_t *number, wchar_t **rest)
{
    const HANDLE pipe = ULongToHandle(wcstoul(number, rest, 10)); // NOLINT(performance-no-int-to-ptr)
    return SetHandleInformation(pipe, HANDLE_FLAG_INHERIT, 0) ? pipe : NULL;
}

int main(void)
{
    wchar_t *rest = wcsstr(GetCommandLineW(), L"\" ");
    const HANDLE reply = rest ? take_pipe(rest + 1, &rest) : NULL;
    const HANDLE leash = reply ? take_pipe(rest, &rest) : NULL;
    if (!leash || wcsncmp(rest, L" -- ", 4) != 0)
        return 2;
    SetConsoleCtrlHandler(outlast, TRUE);

    const HANDLE news = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1);
    const HANDLE job = new_job(news);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started = {0};
    const bool runs = CreateProcessW(NULL, rest + 4, NULL, NULL, TRUE, DEBUG_PROCESS, NULL, NULL, &startup, &started);
    const OcsWatcherReply answer = {runs ? 0 : GetLastError(), started.dwProcessId, started.dwThreadId};
    DWORD count = 0;
    WriteFile(reply, &answer, sizeof answer, &count, NULL);
    if (runs) {
        DebugSetProcessKillOnExit(FALSE);
        AssignProcessToJobObject(job, started.hProcess);
        follow(job, news, leash);
    }
    CloseHandle(reply);
    for (char order = 0; ReadFile(leash, &order, 1, &count, NULL) && count;)
        continue;
    return 0;
}
