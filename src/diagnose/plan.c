#include "diagnose/diagnose.h"

#include "base/text.h"
#include "model/run.h"

static gboolean is_selected(const OcsFinding *finding, const OcsSelection *selection)
{
    if (selection->only && selection->only->len)
        return ocs_strings_contain(selection->only, ocs_finding_id(finding));
    return !finding->on_request &&
           (finding->severity == OCS_PROBLEM || (finding->severity == OCS_WARNING && selection->all));
}

/* The kinds are declared in the order of applying: packages before the settings that may name their files. */
static int compare_kinds(const void *first, const void *second)
{
    return (int)(*(const OcsStep *const *)first)->kind - (int)(*(const OcsStep *const *)second)->kind;
}

GPtrArray *ocs_plan(const OcsReport *report, const OcsSelection *selection, const GPtrArray *spent, GPtrArray *withheld)
{
    GPtrArray *steps = ocs_records_new();
    g_autoptr(GPtrArray) keys = ocs_strings_new();
    if (spent)
        ocs_strings_add_all(keys, spent);
    OCS_EACH (const OcsFinding, finding, report->findings) {
        OCS_EACH (const OcsStep, step, finding->steps) {
            g_autofree char *key = ocs_step_key(step);
            if (!is_selected(finding, selection) || ocs_strings_contain(keys, key))
                continue;
            ocs_strings_add(keys, key);
            GPtrArray *list = step->driver && !selection->allow_driver ? withheld : steps;
            if (list)
                g_ptr_array_add(list, ocs_record_ref(step));
        }
    }
    g_ptr_array_sort(steps, compare_kinds);
    return steps;
}

void ocs_plan_resumption(GPtrArray *steps, const OcsReport *report, const GPtrArray *runs)
{
    const OcsRun *run = steps->len ? NULL : ocs_runs_find(runs, report->facts->unfinished_run);
    for (guint i = 0; run && *run->id && i < run->steps->len; i++)
        g_ptr_array_add(steps, ocs_record_ref(run->steps->pdata[i]));
}
