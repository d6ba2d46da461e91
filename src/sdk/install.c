/* Installing the packages that a plan has. */
#include "apply/action.h"
#include "sdk/parts.h"

/* The steps that were agreed to, where they are still called for, as one finding. Its kind only selects it. */
static OcsFinding *gather_installations(const OcsEngine *engine, const OcsSdk *agreed, const OcsSdk *now)
{
    OcsFinding *wanted = ocs_finding_of(OCS_FINDING_SDK_NO_COMPILER);
    g_autoptr(GPtrArray) keys = ocs_strings_new();
    OCS_EACH (const OcsStep, step, now->steps)
        g_ptr_array_add(keys, ocs_step_key(step));
    OCS_EACH (const OcsStep, step, agreed->steps) {
        g_autofree char *key = ocs_step_key(step);
        if (!ocs_step_is_for_project(engine, step) && ocs_strings_contain(keys, key))
            g_ptr_array_add(wanted->steps, ocs_record_ref(step));
    }
    return wanted;
}

typedef struct {
    const OcsEngine *engine;
    const OcsSdk *agreed;
} Installing;

static void add_what_is_lacking(OcsReport *report, void *data)
{
    const Installing *installing = data;
    const OcsEngine *engine = installing->engine;
    g_autoptr(OcsSdk) now = ocs_sdk_new();
    ocs_set(&now->folder, installing->agreed->folder);
    ocs_sdk_find_compilers(engine, now);
    ocs_sdk_inspect(engine, now);
    ocs_sdk_judge(engine, now, FALSE);
    ocs_sdk_propose(engine, now);
    g_ptr_array_add(report->findings, gather_installations(engine, installing->agreed, now));
}

/* As a fix like any other: journaled, and taken back if a device that worked is lost by it. */
gboolean ocs_sdk_install_packages(const OcsEngine *engine, OcsSdk *sdk, GError **error)
{
    g_autoptr(OcsFinding) wanted = gather_installations(engine, sdk, sdk);
    if (wanted->steps->len == 0)
        return TRUE;
    g_autoptr(OcsReport) report = ocs_engine_check(engine, error);
    if (!report)
        return FALSE;
    g_ptr_array_add(report->findings, ocs_record_ref(wanted));
    g_autoptr(GPtrArray) only = ocs_words(ocs_finding_id(wanted), NULL);
    g_autoptr(OcsFixResult) result = ocs_engine_fix(
        engine, report,
        &(OcsFixOptions){.selection.only = only, .amend = add_what_is_lacking, .data = &(Installing){engine, sdk}});
    ocs_set(&sdk->run, result->rolled_back ? NULL : result->run);
    if (!result->error)
        return TRUE;
    g_autofree char *outcome = ocs_fix_result_describe(result);
    g_set_error(error, result->error->domain, result->error->code, "%s\n%s", result->error->message, outcome);
    return FALSE;
}
