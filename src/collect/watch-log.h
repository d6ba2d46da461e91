/* Reads what the witness says; see formats/watch-protocol.h. The watched program can write there too, so none of it is
 * trusted, and what is kept is bounded. */
#pragma once

#include "model/watch.h"

typedef struct OcsWatchLog OcsWatchLog;
OcsWatchLog *ocs_watch_log_new(OcsWatch *watch);
/* Takes every whole line off the front of `text`. */
void ocs_watch_log_read(OcsWatchLog *log, GString *text);
/* The numbers of the processes that have reached for OpenCL. */
const GArray *ocs_watch_log_users(const OcsWatchLog *log);
/* Completes the watch. */
void ocs_watch_log_finish(OcsWatchLog *log);
