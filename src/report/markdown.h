/* A report for a bug tracker. */
#pragma once

#include "model/report.h"

/* It ends with the facts, so that it can be replayed like the JSON. */
char *ocs_report_to_markdown(const OcsReport *report);
/* Reads either form, also amid other text and with its lines wrapped. */
OcsFacts *ocs_facts_from_report(const char *text, GError **error);
