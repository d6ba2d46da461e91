/* A report for a bug tracker. */
#pragma once

#include "model/report.h"

/* It ends with the facts, so that it can be replayed like the JSON. */
char *ocs_report_to_markdown(const OcsReport *report);
/* The debug log, to follow a report. */
char *ocs_log_to_markdown(const char *log);
