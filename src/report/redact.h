#pragma once

#include "model/facts.h"
#include "model/personal.h"

/* A copy of the facts without those names, any other home folder's name, or a password in a URL. */
OcsFacts *ocs_facts_redact(const OcsFacts *facts, const OcsPersonal *personal);
