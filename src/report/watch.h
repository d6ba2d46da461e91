/* What a watched command did, in words. */
#pragma once

#include "model/watch.h"

/* A line for each thing that was seen. */
GPtrArray *ocs_watch_summarize(const OcsWatch *watch);
char *ocs_watch_headline(const OcsWatch *watch);
