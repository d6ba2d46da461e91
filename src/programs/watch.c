#include "programs/watch.h"

#include "os/watched.h"

#include "base/deadline.h"
#include "base/error.h"
#include "base/files.h"
#include "collect/watch-log.h"
#include "os/scratch.h"
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* For what a launcher has left running to reach OpenCL. */
#define GRACE 10

static void read_news(OcsWatchLog *log, FILE *file, GString *pending)
{
    char block[16384];
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        ocs_watch_log_read(log, g_string_append_len(pending, block, (gssize)count));
    /* Unlike clearerr(), this makes every C library look for more. */
    fseek(file, 0, SEEK_CUR);
}

static gboolean has_living_user(const OcsWatched *watched, const GArray *users)
{
    for (guint i = 0; i < users->len; i++) {
        if (ocs_watched_has_process(watched, g_array_index(users, gint64, i)))
            return TRUE;
    }
    return FALSE;
}

static void follow(const OcsCollector *collector, OcsWatched *watched, FILE *file, OcsWatch *watch)
{
    OcsWatchLog *log = ocs_watch_log_new(watch);
    const GArray *users = ocs_watch_log_users(log);
    g_autoptr(GString) pending = g_string_new(NULL);
    gint64 patience = 0;
    OcsWatchedState state = OCS_WATCHED_RUNS;
    for (gboolean goes_on = TRUE; goes_on;) {
        state = ocs_watched_wait(watched);
        read_news(log, file, pending);
        const gboolean stopping = ocs_progress_is_cancelled(collector->progress);
        /* Ctrl+C has reached the command too, which may take a moment. */
        if ((state == OCS_WATCHED_RUNS && !stopping) || !patience)
            patience = g_get_monotonic_time() + (gint64)ocs_deadline(GRACE) * G_USEC_PER_SEC;
        const gboolean is_patient = g_get_monotonic_time() < patience;
        if (state == OCS_WATCHED_RUNS)
            goes_on = is_patient;
        else
            goes_on = state == OCS_WATCHED_LEFT_CHILDREN && !stopping &&
                      (has_living_user(watched, users) || (is_patient && !ocs_watch_reached_opencl(watch)));
    }
    watch->left_running =
        state == OCS_WATCHED_RUNS ||
        (state == OCS_WATCHED_LEFT_CHILDREN && (!ocs_watch_reached_opencl(watch) || has_living_user(watched, users)));
    ocs_watch_log_finish(log);
    ocs_watched_finish(watched, watch);
}

OcsWatch *ocs_watch_run(const OcsCollector *collector, char *const *command, GError **error)
{
    g_autoptr(OcsWatch) watch = ocs_watch_new();
    ocs_take(&watch->command, g_find_program_in_path(command[0]));
    if (!*watch->command) {
        ocs_fail(error, OCS_ERROR_INPUT, _("%s is not a program that can be started."), command[0]);
        return NULL;
    }
    ocs_take(&watch->command, g_canonicalize_filename(watch->command, NULL));
    g_autoptr(OcsScratch) scratch = ocs_scratch_new(collector->user, NULL, error);
    const char *folder = scratch ? scratch->path : NULL;
    ocs_os_act_as(collector->user);
    g_autofree char *path = folder ? g_build_filename(folder, "log", NULL) : NULL;
    FILE *file =
        path && g_file_set_contents(path, "", 0, error) ? g_fopen(path, G_DIR_SEPARATOR == '/' ? "rbe" : "rbN") : NULL;
    ocs_os_act_as(NULL);
    OcsWatched *watched =
        file ? ocs_watched_start(watch->command, command, collector->user, folder, path, error) : NULL;
    if (watched)
        follow(collector, watched, file, watch);
    if (file)
        fclose(file);
    return watched ? g_steal_pointer(&watch) : NULL;
}
