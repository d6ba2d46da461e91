/* A variable that steers OpenCL, and where it is set. */
#pragma once

#include "base/record.h"

typedef struct {
    OcsRecord record;
    char *name;
    char *value;
    gboolean present;  /* in this process */
    gboolean at_login; /* the next login sets it for certain, to login_value */
    char *login_value;
    GPtrArray *set_in;     /* "file:line", or a registry key */
    GPtrArray *switchable; /* those places at which it can be switched off safely */
} OcsVariable;
OCS_DECLARE_RECORD(OcsVariable, ocs_variable)

/* NULL where there is none. */
OcsVariable *ocs_variables_find(const GPtrArray *variables, const char *name);
/* What programs get: here, or else at the next login. */
const char *ocs_variable_value(const OcsVariable *variable);
