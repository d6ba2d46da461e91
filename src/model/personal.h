/* What a report must not give away. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *homes;
    GPtrArray *names; /* accounts, with any domain, and real names */
    GPtrArray *hosts; /* and domains */
} OcsPersonal;
