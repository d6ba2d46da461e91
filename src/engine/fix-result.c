/* What a fix has come to. */
#include "apply/action.h"
#include "base/text.h"
#include "engine/engine.h"
#include <glib/gi18n.h>

char *ocs_fix_result_describe(const OcsFixResult *result)
{
    if (!result->began)
        return g_strdup(_("Nothing was changed."));
    if (!result->rolled_back)
        return g_strdup(_("Some changes remain. Undo takes them back."));
    g_autofree char *kept = ocs_strings_join(result->kept, " ");
    return g_strchomp(g_strjoin(" ", _("The changes were taken back."), kept, NULL));
}

void ocs_fix_result_free(OcsFixResult *result)
{
    ocs_record_unref(result->report);
    g_free(result->run);
    g_ptr_array_unref(result->applied);
    g_ptr_array_unref(result->withheld);
    g_ptr_array_unref(result->dropped);
    g_ptr_array_unref(result->taken_back);
    g_ptr_array_unref(result->kept);
    g_clear_error(&result->error);
    g_clear_pointer(&result->failed, ocs_record_unref);
    g_free(result);
}

const char *ocs_fix_result_remind(const OcsFixResult *result)
{
    OCS_EACH (const OcsStep, step, result->applied) {
        if (!result->rolled_back && result->report->facts->system->os == OCS_OS_WINDOWS &&
            ocs_action_of(step)->phase == OCS_PHASE_ENVIRONMENT)
            return _("Terminals and programs that are open keep their old PATH and variables. Start your program from "
                     "a new window, or from the Start menu.");
        if (!result->rolled_back && step->edits->len && result->report->verdict != OCS_VERDICT_RESTART)
            return _("Programs get the changed variables from your next login on.");
    }
    return "";
}
