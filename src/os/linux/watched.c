#include "os/watched.h"

#include "formats/watch-protocol.h"
#include "os/linux/user.h"

#include "base/files.h"
#include "base/text.h"
#include "model/state.h"
#include "os/paths.h"
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define POLL_NS 50000000
/* With an auditor, glibc sizes the threads' static storage before it has seen the program's libraries. */
#define ROOM_FOR_THREADS "glibc.rtld.optional_static_tls=4096"

struct OcsWatched {
    GPid pid;
    gboolean ended;
    int status;
};

static void prepare_child(void *identity)
{
    ocs_identity_assume(identity);
}

static char **prepend(char **environment, const char *name, const char *entry)
{
    const char *present = g_environ_getenv(environment, name);
    g_autofree char *list = g_strconcat(entry, present && *present ? ":" : NULL, present, NULL);
    return g_environ_setenv(environment, name, list, TRUE);
}

/* Another user may not be able to enter our folder, and the linker splits a path at its colons. */
static char *place_witness(const OcsUser *user, const char *folder, GError **error)
{
    g_autofree char *witness = ocs_os_witness_path();
    g_autoptr(GBytes) file = ocs_file_read(witness, OCS_STATE_LIMIT, error);
    ocs_os_act_as(user);
    const gboolean serves = file && !strchr(witness, ':') && g_file_test(witness, G_FILE_TEST_IS_REGULAR);
    if (file && !serves)
        ocs_take(&witness, g_build_filename(folder, ocs_base_name(witness), NULL));
    const gboolean placed = serves || (file && g_file_set_contents(witness, g_bytes_get_data(file, NULL),
                                                                   (gssize)g_bytes_get_size(file), error));
    ocs_os_act_as(NULL);
    return placed ? g_steal_pointer(&witness) : NULL;
}

char **ocs_witness_environment(const OcsUser *user, const char *folder, const char *log, GError **error)
{
    g_autofree char *witness = place_witness(user, folder, error);
    if (!witness)
        return NULL;
    char **environment = g_environ_setenv(ocs_os_probe_environment(), OCS_WATCH_LOG, log, TRUE);
    return prepend(prepend(environment, "LD_AUDIT", witness), "GLIBC_TUNABLES", ROOM_FOR_THREADS);
}

OcsWatched *ocs_watched_start(const char *program, char *const *command, const OcsUser *user, const char *folder,
                              const char *log, GError **error)
{
    g_auto(GStrv) own = ocs_witness_environment(user, folder, log, error);
    if (!own)
        return NULL;
    g_auto(GStrv) environment = ocs_user_environment(user, own);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)command);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    OcsIdentity identity;
    ocs_identity_init(&identity, user);
    /* What a launcher leaves behind becomes our child. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    GPid pid = 0;
    if (!g_spawn_async(NULL, words, environment,
                       G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                           G_SPAWN_FILE_AND_ARGV_ZERO,
                       prepare_child, &identity, &pid, error))
        return NULL;
    OcsWatched *watched = g_new0(OcsWatched, 1);
    watched->pid = pid;
    return watched;
}

static OcsWatchedState reap(OcsWatched *watched)
{
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        watched->ended |= ended == watched->pid;
        watched->status = ended == watched->pid ? status : watched->status;
    }
    return ended < 0 && errno == ECHILD ? OCS_WATCHED_ENDED
           : watched->ended             ? OCS_WATCHED_LEFT_CHILDREN
                                        : OCS_WATCHED_RUNS;
}

OcsWatchedState ocs_watched_wait(OcsWatched *watched)
{
    sigset_t of_child;
    sigset_t before;
    sigemptyset(&of_child);
    sigaddset(&of_child, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &of_child, &before);
    if (reap(watched) != OCS_WATCHED_ENDED)
        sigtimedwait(&of_child, NULL, &(struct timespec){0, POLL_NS});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return reap(watched);
}

gboolean ocs_watched_has_process(const OcsWatched *watched G_GNUC_UNUSED, gint64 process)
{
    return process > 0 && process <= G_MAXINT && kill((pid_t)process, 0) == 0;
}

void ocs_watched_finish(OcsWatched *watched, OcsWatch *watch)
{
    const int signal = watched->ended && WIFSIGNALED(watched->status) ? WTERMSIG(watched->status) : 0;
    const gboolean is_crash =
        signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGILL || signal == SIGFPE;
    /* Ctrl+C is how many a program is meant to end. */
    watch->status = signal == SIGINT ? 0 : signal ? 128 + signal : WEXITSTATUS(watched->status);
    if (is_crash && !*watch->crash)
        ocs_take(&watch->crash, g_strconcat("SIG", sigabbrev_np(signal), NULL));
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    g_free(watched);
}
