/* A command that runs with the witness in it, and with this process's own input and output. */
#pragma once

#include "os/machine.h"

typedef struct OcsWatched OcsWatched;
/* `folder` is the user's, and holds the file `log`. */
OcsWatched *ocs_watched_start(const char *program, char *const *command, const OcsUser *user, const char *folder,
                              const char *log, GError **error);

/* Linux: this process's environment, made to bring the witness into a child. */
char **ocs_witness_environment(const OcsUser *user, const char *folder, const char *log, GError **error);

typedef enum {
    OCS_WATCHED_RUNS,
    OCS_WATCHED_LEFT_CHILDREN,
    OCS_WATCHED_ENDED,
} OcsWatchedState;
/* Waits a moment. */
OcsWatchedState ocs_watched_wait(OcsWatched *watched);
gboolean ocs_watched_has_process(const OcsWatched *watched, gint64 process);
/* Fills how the command ended. What still runs is left running. */
void ocs_watched_finish(OcsWatched *watched, OcsWatch *watch);
