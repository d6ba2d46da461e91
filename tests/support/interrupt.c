/* interrupt LOG ACTION N AMOUNT COMMAND...
 *
 * Runs a command under ptrace, and logs each boundary that the front end or the helper comes to: a system call that
 * changes the disk, a message to the other, or under Wine a call that WINEDEBUG=+relay announces. Before the Nth:
 *
 *   front, helper    kills that program, AMOUNT microseconds later. With N = 0 they count from the start.
 *   ENOSPC, EROFS    fails AMOUNT calls in a row, passing over those that this error cannot come from.
 *   anything else    runs it in a shell, and then goes on.
 *
 * The log has the line "hit" if that happened. It ends with the last descendant, and with the command's status. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CALL(name, path, takes_space)        \
    {                                        \
        SYS_##name, #name, path, takes_space \
    }
#define DESCRIPTOR (-1)

typedef struct {
    unsigned number;
    const char *name;
    int path; /* which argument, or DESCRIPTOR */
    bool takes_space;
} Call;

static const Call calls[] = {
    CALL(openat, 1, true),           CALL(write, DESCRIPTOR, true),
    CALL(fsync, DESCRIPTOR, true),   CALL(fchmod, DESCRIPTOR, false),
    CALL(fchown, DESCRIPTOR, false), CALL(chmod, 0, false),
    CALL(rename, 1, true),           CALL(mkdir, 0, true),
    CALL(symlink, 1, true),          CALL(link, 1, true),
    CALL(unlink, 0, false),          CALL(unlinkat, 1, false),
    CALL(rmdir, 0, false),
};

static FILE *log_file;
static const char *action;
static long chosen, amount, boundaries;
static volatile pid_t front, helper;

static void start(char **command)
{
    struct sock_filter rules[COUNT(calls) + 5] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 0, COUNT(calls) + 1),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [COUNT(calls) + 3] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
    };
    for (size_t i = 0; i < COUNT(calls); i++)
        rules[3 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i].number, COUNT(calls) - i, 0);
    if (ptrace(PTRACE_TRACEME, 0, 0, 0) == 0 && raise(SIGSTOP) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(rules), rules}) == 0)
        execvp(command[0], command);
    perror(command[0]);
    _exit(125);
}

static pid_t victim(void)
{
    return strcmp(action, "front") == 0 ? front : strcmp(action, "helper") == 0 ? helper : 0;
}

static void kill_victim(int unused)
{
    (void)unused;
    if (victim())
        kill(victim(), SIGKILL);
}

static void schedule_kill(void)
{
    signal(SIGALRM, kill_victim);
    if (amount)
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {amount / 1000000, amount % 1000000}}, NULL);
    else
        kill_victim(0);
}

/* NULL for a probe or a system's tool. */
static const char *role_of(pid_t pid)
{
    char path[64], name[32] = "";
    sprintf(path, "/proc/%d/comm", pid);
    const int file = open(path, O_RDONLY);
    read(file, name, sizeof name - 1);
    close(file);
    if (!helper && strcmp(name, "opencl-setup-he\n") == 0)
        helper = pid;
    if (pid == front && strncmp(name, "opencl-setup", strlen("opencl-setup")) == 0)
        return "front";
    return pid == helper ? "helper" : NULL;
}

/* Says what the call is about, and whether it is a boundary. `text` has PATH_MAX zeros. */
static bool describe(pid_t pid, const Call *call, const struct user_regs_struct *registers, char *text)
{
    struct iovec remote = {(void *)(call->path == 0 ? registers->rdi : registers->rsi), PATH_MAX - 1};
    const struct iovec local = {text, PATH_MAX - 1};
    if (call->path != DESCRIPTOR) {
        process_vm_readv(pid, &local, 1, &remote, 1, 0);
        return call->number != SYS_openat || (registers->rdx & O_CREAT);
    }
    if (registers->rdi == STDERR_FILENO) {
        remote.iov_len = registers->rdx < PATH_MAX ? registers->rdx : PATH_MAX - 1;
        process_vm_readv(pid, &local, 1, &remote, 1, 0);
        text[strcspn(text, "\n")] = '\0';
        /* Only calls that return into the program itself, which Wine loads at 0x140000000. */
        return strstr(text, ":Call ") && strstr(text, ") ret=140");
    }
    char path[64];
    sprintf(path, "/proc/%d/fd/%llu", pid, registers->rdi);
    readlink(path, text, PATH_MAX - 1);
    const bool is_file = *text == '/' && !strstr(text, "/dev/") && !strstr(text, "(deleted)");
    return is_file || strstr(text, "socket:");
}

static void fail_call(pid_t pid, struct user_regs_struct *registers, int code)
{
    registers->orig_rax = -1;
    registers->rax = -code;
    ptrace(PTRACE_SETREGS, pid, 0, registers);
    fputs("hit\n", log_file);
    amount--;
}

static void on_call(pid_t pid)
{
    struct user_regs_struct registers;
    char text[PATH_MAX] = "";
    const char *role = role_of(pid);
    if (!role || ptrace(PTRACE_GETREGS, pid, 0, &registers) != 0)
        return;
    const Call *call = calls;
    while (call->number != registers.orig_rax)
        call++;
    if (!describe(pid, call, &registers, text))
        return;
    fprintf(log_file, "%s %s %s\n", role, call->name, text);
    boundaries++;

    const int code = strcmp(action, "ENOSPC") == 0 ? ENOSPC : strcmp(action, "EROFS") == 0 ? EROFS : 0;
    const bool on_disk = call->path != DESCRIPTOR || *text == '/';
    if (code && boundaries >= chosen && amount > 0 && on_disk && (code == EROFS || call->takes_space))
        fail_call(pid, &registers, code);
    if (code || boundaries != chosen)
        return;
    if (strcmp(action, "front") == 0 || strcmp(action, "helper") == 0)
        schedule_kill();
    else if (system(action) == 0)
        fputs("hit\n", log_file);
}

int main(int argc, char **argv)
{
    if (argc < 6 || !(log_file = fopen(argv[1], "we")))
        return 125;
    action = argv[2];
    chosen = atol(argv[3]);
    amount = atol(argv[4]);
    front = fork();
    if (front == 0)
        start(argv + 5);

    int status = 0, result = 125;
    waitpid(front, &status, 0);
    ptrace(PTRACE_SETOPTIONS, front, 0,
           PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
               PTRACE_O_EXITKILL);
    ptrace(PTRACE_CONT, front, 0, 0);
    if (chosen == 0)
        schedule_kill();
    for (pid_t pid; (pid = waitpid(-1, &status, __WALL)) > 0;) {
        const int event = status >> 16;
        if (event == PTRACE_EVENT_SECCOMP)
            on_call(pid);
        if (WIFSTOPPED(status))
            ptrace(PTRACE_CONT, pid, 0, event || WSTOPSIG(status) == SIGSTOP ? 0 : WSTOPSIG(status));
        else if (pid == victim() && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
            fputs("hit\n", log_file);
        if (pid == front && !WIFSTOPPED(status))
            result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return result;
}
