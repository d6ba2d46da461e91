/* The one thing to do after an explanation. */
#include "base/text.h"
#include "explain/explain.h"

#include <glib/gi18n.h>

static gboolean has_steps(const GPtrArray *findings)
{
    OCS_EACH (const OcsFinding, finding, findings) {
        if (finding->steps->len && !finding->on_request && finding->severity != OCS_NOTE)
            return TRUE;
    }
    return FALSE;
}

static gboolean can_fix(const OcsExplanation *explanation)
{
    g_autoptr(GPtrArray) findings = ocs_explanation_other_problems(explanation);
    OCS_EACH (const OcsSuspect, cause, explanation->causes)
        g_ptr_array_extend_and_steal(findings, ocs_explanation_find(explanation, cause));
    return has_steps(findings);
}

static gboolean has_self_test(const OcsFacts *facts)
{
    OCS_EACH (const OcsProgram, program, facts->programs) {
        if (*facts->app->path && ocs_known_program(program->id)->self_test->command->len)
            return TRUE;
    }
    return FALSE;
}

void ocs_choose_next_step(const OcsExplanation *explanation, const OcsRecognition *recognition, const OcsOrigin *origin)
{
    OcsNextStep *next = explanation->next;
    const OcsFacts *facts = explanation->report->facts;
    const OcsSuspect *first = explanation->causes->len ? explanation->causes->pdata[0] : NULL;
    ocs_set(&next->program, facts->app->path);
    if (first && first->status != OCS_CAUSE_RULED_OUT && ocs_knowledge_find_cause(first->id)->of_makers)
        ocs_set(&next->for_makers,
                _("Send the program's makers this message, any build log before it, and this computer's report."));
    if (ocs_recognition_is_of_compiler(recognition)) {
        next->kind = OCS_NEXT_SDK;
        ocs_set(&next->reason, _("Set this computer up for building OpenCL programs."));
    } else if (origin->is_other_machine && recognition->sightings->len) {
        ocs_set(&next->reason, _("Watch the program on the computer where it fails."));
    } else if (can_fix(explanation) && !*recognition->other_api) {
        next->kind = OCS_NEXT_FIX;
        ocs_set(&next->reason, _("Let OpenCL Setup repair what it has found."));
    } else if (has_self_test(facts) && !*next->for_makers) {
        next->kind = OCS_NEXT_SELF_TEST;
        ocs_set(&next->reason, _("Run the program's own test, which shows whether it gets a device now."));
    } else {
        ocs_set(&next->reason, _("Watch the program while it fails, to see what it does with OpenCL."));
    }
}
