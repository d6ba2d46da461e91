#include "model/watch.h"
#include "model/knowledge.h"

OCS_DEFINE_RECORD(OcsLoad, ocs_load, OCS_STRING(OcsLoad, name), OCS_STRING(OcsLoad, path),
                  OCS_STRING(OcsLoad, wanted_by));

OCS_DEFINE_RECORD(OcsCall, ocs_call, OCS_STRING(OcsCall, function), OCS_INTEGER(OcsCall, code),
                  OCS_STRING(OcsCall, platform), OCS_STRING(OcsCall, type), OCS_STRING(OcsCall, log),
                  OCS_BOOLEAN(OcsCall, recovered));

OCS_DEFINE_RECORD(OcsWatch, ocs_watch, OCS_STRING(OcsWatch, command), OCS_STRINGS(OcsWatch, programs),
                  OCS_INTEGER(OcsWatch, status), OCS_STRING(OcsWatch, crash), OCS_STRINGS(OcsWatch, crash_places),
                  OCS_STRING(OcsWatch, crash_call), OCS_STRINGS(OcsWatch, loaders), OCS_STRINGS(OcsWatch, runtimes),
                  OCS_RECORDS(OcsWatch, loads, ocs_load), OCS_RECORDS(OcsWatch, variables, ocs_variable),
                  OCS_STRINGS(OcsWatch, platforms), OCS_RECORDS(OcsWatch, requests, ocs_call),
                  OCS_STRINGS(OcsWatch, devices), OCS_RECORDS(OcsWatch, failures, ocs_call),
                  OCS_STRINGS(OcsWatch, kernel_devices), OCS_BOOLEAN(OcsWatch, sees_calls),
                  OCS_STRINGS(OcsWatch, unseen), OCS_BOOLEAN(OcsWatch, left_running), OCS_BOOLEAN(OcsWatch, on_gpu));

gboolean ocs_call_is_search(const OcsCall *call)
{
    return g_str_equal(call->function, "clGetPlatformIDs") || *call->type;
}

/* Programs try things out: a type of device, a compiler's option, a size. What they got past did no harm. */
static gboolean matters(const OcsWatch *watch, const OcsCall *call)
{
    if (ocs_call_is_search(call))
        return watch->kernel_devices->len == 0 &&
               (watch->devices->len == 0 || (watch->status != 0 && !call->recovered));
    return !call->recovered || (watch->status != 0 && watch->kernel_devices->len == 0);
}

const OcsCall *ocs_watch_find_fault(const OcsWatch *watch)
{
    const OcsCall *search = NULL;
    /* The first failure causes the later ones, but the last search is the one after which it gave up. */
    OCS_EACH (const OcsCall, call, watch->failures) {
        if (matters(watch, call) && !ocs_call_is_search(call))
            return call;
        search = matters(watch, call) ? call : search;
    }
    return search;
}

gboolean ocs_watch_reached_opencl(const OcsWatch *watch)
{
    if (watch->sees_calls)
        return watch->platforms->len || watch->requests->len || watch->failures->len;
    return watch->runtimes->len > 0;
}

gboolean ocs_watch_was_served(const OcsWatch *watch)
{
    if (*watch->crash || ocs_watch_find_fault(watch) || !ocs_watch_reached_opencl(watch))
        return FALSE;
    return watch->kernel_devices->len || watch->status == 0;
}

char *ocs_call_describe(const OcsCall *call)
{
    const OcsMessage *known = ocs_knowledge_find_error(call->code);
    return g_strdup_printf("%s%s%s: %s (%d)", call->function, *call->platform ? ", " : "", call->platform,
                           known ? (const char *)known->phrases->pdata[0] : "?", (int)call->code);
}
