/* Carries out one request. */
#pragma once

#include "apply/making.h"
#include "apply/request.h"

/* `idle` has no run yet. Only applying needs its catalog. */
gboolean ocs_serve(const OcsActor *idle, const OcsRequest *request, GError **error);
