#pragma once

#include "model/facts.h"

/* A copy of the facts without the user's name, home folder and host name, or a password in a URL. */
OcsFacts *ocs_facts_redact(const OcsFacts *facts, const char *home, const char *host);
