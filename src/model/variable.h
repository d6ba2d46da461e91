/* A variable that steers OpenCL, and where it is set. */
#pragma once

#include "base/record.h"

typedef struct {
    OcsRecord record;
    char *name;
    char *value;
    gboolean present;  /* in this session */
    gboolean at_login; /* a new login sets it, to login_value */
    char *login_value;
    GPtrArray *set_in;     /* "file:line", or a registry key */
    GPtrArray *switchable; /* the registry keys in which it can be switched off */
    GPtrArray *removable;  /* of a list: an entry, a line end, and a registry key that has it */
} OcsVariable;
OCS_DECLARE_RECORD(OcsVariable, ocs_variable)

/* NULL where there is none. */
OcsVariable *ocs_variables_find(const GPtrArray *variables, const char *name);
/* What programs get: here, or else at the next login. */
const char *ocs_variable_value(const OcsVariable *variable);
/* It means the same without quotes in every kind of login file. */
#define OCS_PLAIN_VALUE "^[-\\w,:./]+\\z"

/* Whether loaders, runtimes or the dynamic linker read it. */
gboolean ocs_variable_steers_opencl(const char *name);
/* Those that are looked for by name, and then NULL. */
extern const char *const ocs_steering_variables[];
/* How the names of the others begin, and then NULL. */
extern const char *const ocs_variable_families[];
/* Adds the first kind, and those of the second that the environment has. */
void ocs_add_steering_variables(GPtrArray *names, char *const *environment);
gboolean ocs_variable_is_list(const char *name);
/* Its entries, of which `separators` has those of that system. Empty for a variable that is no list. */
GPtrArray *ocs_variable_entries(const OcsVariable *variable, const char *separators);
GPtrArray *ocs_variable_places_of(const OcsVariable *variable, const char *entry);
/* Whether a repair may set it for every program of the user. A library path would reach far beyond OpenCL. */
gboolean ocs_variable_can_be_set(const char *name, const char *value);
