/* Reads a report as people paste it: JSON or Markdown, in a code fence, quoted, wrapped, or amid other text. */
#pragma once

#include "model/facts.h"

OcsFacts *ocs_facts_from_report(const char *text, GError **error);
