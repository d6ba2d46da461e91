#include "probe/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SPARE_DESCRIPTOR 200

static int channel = STDOUT_FILENO;

char **probe_system_start(char **arguments)
{
    if (arguments[1])
        channel = (int)strtol(arguments[1], NULL, 10);
    /* Behind a launcher it is standard output, where drivers print. */
    if (channel == STDOUT_FILENO && arguments[1]) {
        channel = fcntl(STDOUT_FILENO, F_DUPFD, SPARE_DESCRIPTOR);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    /* Drivers start compilers and linkers, which have no business with the channel. */
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    /* Crashes are expected here, and must leave no core file behind. */
    setrlimit(RLIMIT_CORE, &(const struct rlimit){0, 0});
    return arguments;
}

void probe_system_write(const char *data, size_t size)
{
    while (size > 0) {
        const ssize_t written = write(channel, data, size);
        if (written < 0 && errno != EINTR)
            _exit(EXIT_FAILURE);
        if (written > 0) {
            data += written;
            size -= (size_t)written;
        }
    }
}

double probe_system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool probe_system_enter_folder(const char *folder)
{
    return chdir(folder) == 0;
}

static unsigned long long add_times(unsigned long long stamp, const char *pattern)
{
    glob_t paths = {0};
    struct stat status;
    glob(pattern, GLOB_BRACE, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        if (stat(paths.gl_pathv[i], &status) == 0)
            stamp = (stamp * 1000003 + (unsigned long long)status.st_mtime) * 1000003 +
                    (unsigned long long)status.st_mtim.tv_nsec;
    }
    globfree(&paths);
    return stamp;
}

unsigned long long probe_system_stamp(const char *library)
{
    /* The package databases, and the folders of linkers, compilers and their libraries. A folder's time changes when a
     * file in it comes, goes or is replaced. */
    static const char *const places[] = {"/var/lib/{dpkg/status,pacman/local,rpm/rpmdb.sqlite,rpm/Packages.db}",
                                         "/usr/{bin,lib64,local/bin,local/lib,lib/clc,share/clc}",
                                         "/usr/lib/{,x86_64-linux-gnu,aarch64-linux-gnu,gcc/*/*}"};
    unsigned long long stamp = add_times(0, library);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        stamp = add_times(stamp, places[i]);
    char folder[PROBE_TEXT_SIZE];
    snprintf(folder, sizeof folder, "%s", library);
    return *library ? add_times(stamp, dirname(folder)) : stamp;
}

void probe_system_exit(void)
{
    _exit(EXIT_SUCCESS);
}

void *probe_library_open(const char *name, bool lazy, char error[PROBE_TEXT_SIZE], long *code)
{
    void *library = dlopen(name, lazy ? RTLD_LAZY : RTLD_NOW);
    snprintf(error, PROBE_TEXT_SIZE, "%s", library ? "" : dlerror());
    *code = 0;
    return library;
}

ProbeFunction probe_library_function(void *library, const char *name)
{
    return (ProbeFunction)dlsym(library, name);
}

void probe_library_path(ProbeFunction function, char path[PROBE_TEXT_SIZE])
{
    Dl_info info;
    if (!dladdr((void *)function, &info) || !info.dli_fname || !realpath(info.dli_fname, path))
        *path = '\0';
}

typedef struct {
    void (*work)(void *);
    void **items;
    int count;
} Rest;

static void *run_rest(void *data)
{
    const Rest *rest = data;
    probe_system_run_together(rest->work, rest->items, rest->count);
    return NULL;
}

void probe_system_run_together(void (*work)(void *), void **items, int count)
{
    Rest rest = {work, items + 1, count - 1};
    pthread_t thread;
    const bool started = count > 1 && pthread_create(&thread, NULL, run_rest, &rest) == 0;
    work(*items);
    if (started)
        pthread_join(thread, NULL);
}
