/* Runs one part of a login as the user, and reports its variables. See formats/login-protocol.h. */
#include "login/login.h"

#include "formats/login-protocol.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_SWEEPS 200

static long find_parent(const char *process)
{
    char text[1024];
    snprintf(text, sizeof text, "/proc/%s/stat", process);
    FILE *file = fopen(text, "re");
    if (!file)
        return 0;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *name_end = strrchr(text, ')');
    return name_end && strlen(name_end) > strlen(") S ") ? strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

static void kill_children(void)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        const long process = strtol(entry->d_name, NULL, 10);
        if (process > 0 && find_parent(entry->d_name) == getpid())
            kill((pid_t)process, SIGKILL);
    }
    closedir(processes);
}

/* Even a daemon such as ssh-agent becomes our child, once its parent has gone. */
static void end_descendants(void)
{
    for (int sweeps = 0; sweeps < MAX_SWEEPS;) {
        const pid_t ended = waitpid(-1, NULL, WNOHANG);
        if (ended < 0)
            return;
        if (ended > 0)
            continue;
        kill_children();
        usleep(2000);
        sweeps++;
    }
}

static void become(char *const *command)
{
    const char *others = getenv("LD_PRELOAD");
    char *preloaded = NULL;
    if (asprintf(&preloaded, "%s%s%s", OCS_LOGIN_LIBRARY, others ? ":" : "", others ? others : "") > 0)
        setenv("LD_PRELOAD", preloaded, 1);
    const char *home = getenv("HOME");
    if (home && chdir(home) != 0)
        perror("HOME");
    execv(command[0], command);
    perror(command[0]);
    _exit(EXIT_FAILURE);
}

static int run(unsigned seconds, char *const *command)
{
    sigset_t awaited;
    sigset_t usual;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGALRM);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, &usual);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const pid_t child = fork();
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &usual, NULL);
        become(command);
    }
    alarm(seconds);
    int signal = SIGCHLD;
    while (child > 0 && signal == SIGCHLD && waitpid(child, NULL, WNOHANG) == 0)
        sigwait(&awaited, &signal);
    end_descendants();
    if (signal == SIGALRM)
        login_answer(OCS_LOGIN_LATE, "");
    return EXIT_SUCCESS;
}

static int print(void)
{
    for (char **variable = environ; *variable; variable++)
        login_answer(OCS_LOGIN_VARIABLE, *variable);
    login_answer(OCS_LOGIN_COMPLETE, "");
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc >= 5 && strcmp(argv[2], "run") == 0)
        return run((unsigned)strtoul(argv[3], NULL, 10), argv + 4);
    if (argc == 5 && strcmp(argv[2], "pam") == 0)
        return login_ask_pam(argv[3], argv[4]) ? print() : EXIT_FAILURE;
    if (argc == 3 && strcmp(argv[2], "print") == 0)
        return print();
    fputs("OpenCL Setup starts this program by itself. Run opencl-setup instead.\n", stderr);
    return 2;
}
