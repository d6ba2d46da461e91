#include "model/adjustment.h"

static const char *const kind_names[] = {"group", "set", "cache", "gpus", "unset", "lift", NULL};

OCS_DEFINE_RECORD(OcsAdjustment, ocs_adjustment, OCS_ENUM(OcsAdjustment, kind, kind_names),
                  OCS_STRING(OcsAdjustment, name), OCS_STRING(OcsAdjustment, value));

OCS_DEFINE_RECORD(OcsCure, ocs_cure, OCS_RECORDS(OcsCure, adjustments, ocs_adjustment),
                  OCS_RECORD(OcsCure, probe, ocs_probe));

const OcsAdjustment *ocs_adjustments_find(const GPtrArray *adjustments, OcsAdjustmentKind kind, const char *name)
{
    OCS_EACH (const OcsAdjustment, adjustment, adjustments) {
        if (adjustment->kind == kind && (!name || g_str_equal(adjustment->name, name)))
            return adjustment;
    }
    return NULL;
}

void ocs_adjustments_add(GPtrArray *adjustments, OcsAdjustmentKind kind, const char *name, const char *value)
{
    if (ocs_adjustments_find(adjustments, kind, name))
        return;
    OcsAdjustment *adjustment = ocs_adjustment_new();
    g_ptr_array_add(adjustments, adjustment);
    adjustment->kind = kind;
    ocs_set(&adjustment->name, name);
    ocs_set(&adjustment->value, value);
}
