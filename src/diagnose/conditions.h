/* The conditions in a known program's file: "memory_mib < 800". docs/data.md describes them. */
#pragma once

#include "model/facts.h"

typedef struct {
    const OcsFacts *facts;
    const OcsProgram *program;
    const OcsProbe *probe; /* that lists the device */
    const OcsDevice *device;
    const GPtrArray *unset; /* the names of variables that count as not set, or NULL */
} OcsSituation;

gboolean ocs_conditions_hold(const GPtrArray *conditions, const OcsSituation *situation);
gboolean ocs_condition_is_sound(const char *condition);
/* Adds "name: value" for what the conditions ask of the device, and the places of the settings that they name. */
void ocs_conditions_cite(const GPtrArray *conditions, const OcsSituation *situation, GPtrArray *evidence);
gboolean ocs_conditions_mention(const GPtrArray *conditions, const OcsVariable *variable);
/* A setting's key for this device. */
char *ocs_situation_fill_key(const OcsSituation *situation, const char *key);
/* A regular expression for this device. */
char *ocs_situation_fill_pattern(const OcsSituation *situation, const char *pattern);
