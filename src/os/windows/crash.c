#include "os/crash.h"

#include "base/log.h"
#include "os/windows/win32.h"

#include <signal.h>
#include <stdio.h>

static wchar_t *log_path;
static const char *notice;
static wchar_t *notice_for_window;

// NOLINTBEGIN(bugprone-signal-handler): abort() calls its handler directly, and interrupts nothing
static void leave_log(const char *last_line)
{
    gsize size = 0;
    const char *log = ocs_log_peek(&size);
    DWORD written = 0;
    const HANDLE file = CreateFileW(log_path, GENERIC_WRITE, FILE_SHARE_READ, NULL, CREATE_NEW, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return;
    WriteFile(file, log, (DWORD)size, &written, NULL);
    WriteFile(file, last_line, (DWORD)strlen(last_line), &written, NULL);
    CloseHandle(file);
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), notice, (DWORD)strlen(notice), &written, NULL);
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), "\r\n", 2, &written, NULL);
}

static DWORD WINAPI show_notice(void *unused G_GNUC_UNUSED)
{
    return (DWORD)MessageBoxW(NULL, notice_for_window, L"OpenCL Setup", MB_ICONERROR | MB_SETFOREGROUND);
}

/* On a thread of its own, so that the box does not pass messages to the window that has crashed. */
static void tell_in_window(void)
{
    const HANDLE thread = notice_for_window ? CreateThread(NULL, 0, show_notice, NULL, 0, NULL) : NULL;
    if (thread)
        WaitForSingleObject(thread, INFINITE);
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    MEMORY_BASIC_INFORMATION memory = {0};
    char module[MAX_PATH] = "";
    char line[2 * MAX_PATH];
    VirtualQuery(record->ExceptionAddress, &memory, sizeof memory);
    if (memory.AllocationBase)
        GetModuleFileNameA(memory.AllocationBase, module, sizeof module);
    snprintf(line, sizeof line, "Crashed: exception 0x%08lX in %s at offset 0x%lX\n", record->ExceptionCode, module,
             (DWORD)((char *)record->ExceptionAddress - (char *)memory.AllocationBase));
    leave_log(line);
    tell_in_window();
    return EXCEPTION_EXECUTE_HANDLER;
}

static void on_abort(int number G_GNUC_UNUSED)
{
    leave_log("Crashed: abort\n");
    tell_in_window();
}

// NOLINTEND(bugprone-signal-handler)

void ocs_os_catch_crashes(const char *path, const char *message, gboolean has_window)
{
    log_path = ocs_wide(path);
    notice = message;
    notice_for_window = has_window ? ocs_wide(message) : NULL;
    SetUnhandledExceptionFilter(on_exception);
    signal(SIGABRT, on_abort);
}
