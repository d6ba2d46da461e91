#include "os/crash.h"

#include "base/log.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const struct {
    int number;
    const char *last_line;
} signals[] = {{SIGSEGV, "Crashed: SIGSEGV\n"}, {SIGBUS, "Crashed: SIGBUS\n"},   {SIGILL, "Crashed: SIGILL\n"},
               {SIGFPE, "Crashed: SIGFPE\n"},   {SIGABRT, "Crashed: SIGABRT\n"}, {SIGTRAP, "Crashed: SIGTRAP\n"}};
static struct sigaction earlier[G_N_ELEMENTS(signals)];
static const char *log_path;
static const char *notice;

static gboolean put(int file, const char *text)
{
    return write(file, text, strlen(text)) >= 0;
}

static void on_crash(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    gsize index = 0;
    while (signals[index].number != number)
        index++;
    gsize size = 0;
    const char *log = ocs_log_peek(&size);
    const int file = open(log_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0 && write(file, log, size) >= 0 && put(file, signals[index].last_line) && put(STDERR_FILENO, notice))
        put(STDERR_FILENO, "\n");
    /* A faulty instruction runs again, so that a core dump or a sanitizer sees the real place. */
    sigaction(number, &earlier[index], NULL);
    if (info->si_code <= 0 || number == SIGTRAP)
        raise(number);
}

void ocs_os_catch_crashes(const char *path, const char *message, gboolean has_window G_GNUC_UNUSED)
{
    log_path = path;
    notice = message;
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO};
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i].number, &action, &earlier[i]);
        /* A command that we start must inherit that. */
        if (earlier[i].sa_handler == SIG_IGN)
            sigaction(signals[i].number, &earlier[i], NULL);
    }
}
