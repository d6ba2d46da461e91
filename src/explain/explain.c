#include "explain/explain.h"

#include "base/text.h"
#include "model/catalog.h"

#include <glib/gi18n.h>

static const char *const status_names[] = {"confirmed", "likely", "possible", "ruled-out", NULL};

OCS_DEFINE_RECORD(OcsSuspect, ocs_suspect, OCS_STRING(OcsSuspect, id), OCS_ENUM(OcsSuspect, status, status_names),
                  OCS_STRING(OcsSuspect, title), OCS_STRING(OcsSuspect, advice), OCS_STRINGS(OcsSuspect, findings));

OCS_DEFINE_RECORD(OcsMeaning, ocs_meaning, OCS_STRING(OcsMeaning, text), OCS_STRING(OcsMeaning, meaning));

OCS_DEFINE_RECORD(OcsExplanation, ocs_explanation, OCS_BOOLEAN(OcsExplanation, recognized),
                  OCS_RECORDS(OcsExplanation, messages, ocs_meaning), OCS_RECORDS(OcsExplanation, causes, ocs_suspect),
                  OCS_RECORDS(OcsExplanation, development, ocs_finding),
                  OCS_RECORD(OcsExplanation, report, ocs_report));

static gboolean has_compiler_cause(const GPtrArray *ids)
{
    OCS_EACH (const char, id, ids) {
        const GPtrArray *findings = ocs_knowledge_find_cause(id)->findings;
        if (findings->len && g_str_has_prefix(findings->pdata[0], "sdk-"))
            return TRUE;
    }
    return FALSE;
}

gboolean ocs_recognition_is_of_compiler(const OcsRecognition *recognition)
{
    OCS_EACH (const OcsMessage, message, recognition->messages) {
        if (has_compiler_cause(message->proves) || has_compiler_cause(message->causes))
            return TRUE;
    }
    return FALSE;
}

static GPtrArray *all_findings(const OcsExplanation *explanation)
{
    GPtrArray *findings = g_ptr_array_new();
    g_ptr_array_extend(findings, explanation->report->findings, NULL, NULL);
    g_ptr_array_extend(findings, explanation->development, NULL, NULL);
    return findings;
}

static gboolean confirms(const OcsFinding *finding, const OcsCause *cause)
{
    if (!ocs_strings_contain(cause->findings, ocs_finding_id(finding)))
        return FALSE;
    /* A program's import that may be harmless proves nothing, and nor does the fault of a compiler that is not in use.
     */
    if (finding->severity != OCS_PROBLEM &&
        g_regex_match_simple("^(sdk-|app-(?!without))", ocs_finding_id(finding), G_REGEX_RAW, 0))
        return FALSE;
    /* One finding serves for every missing library. */
    if (finding->kind != OCS_FINDING_APP_LACKS_DEPENDENCY)
        return TRUE;
    return g_regex_match_simple("GLIBC|CXXABI_|vcruntime|msvc[pr]|vcomp|libstdc\\+\\+\\.so", finding->lacks,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0) == g_str_equal(cause->id, "cxx-runtime");
}

GPtrArray *ocs_explanation_find(const OcsExplanation *explanation, const OcsSuspect *cause)
{
    GPtrArray *findings = all_findings(explanation);
    for (guint i = findings->len; i-- > 0;) {
        if (cause->status == OCS_CAUSE_RULED_OUT || !confirms(findings->pdata[i], ocs_knowledge_find_cause(cause->id)))
            g_ptr_array_remove_index(findings, i);
    }
    return findings;
}

GPtrArray *ocs_explanation_other_problems(const OcsExplanation *explanation)
{
    GPtrArray *others = all_findings(explanation);
    OCS_EACH (const OcsSuspect, cause, explanation->causes) {
        g_autoptr(GPtrArray) findings = ocs_explanation_find(explanation, cause);
        OCS_EACH (void, finding, findings)
            g_ptr_array_remove(others, finding);
    }
    for (guint i = others->len; i-- > 0;) {
        if (((const OcsFinding *)others->pdata[i])->severity != OCS_PROBLEM)
            g_ptr_array_remove_index(others, i);
    }
    return others;
}

static gboolean holds_all(const GPtrArray *traits, const GPtrArray *needs)
{
    OCS_EACH (const char, need, needs) {
        if (!ocs_strings_contain(traits, need))
            return FALSE;
    }
    return TRUE;
}

static OcsCauseStatus judge(const OcsExplanation *explanation, const OcsCause *cause, OcsSuspect *suspect,
                            gboolean proved)
{
    g_autoptr(GPtrArray) findings = ocs_explanation_find(explanation, suspect);
    OCS_EACH (const OcsFinding, finding, findings)
        ocs_strings_add(suspect->findings, ocs_finding_id(finding));
    if (findings->len || cause->by_traits)
        return OCS_CAUSE_CONFIRMED;
    if (proved)
        return OCS_CAUSE_LIKELY;
    return cause->unseen || (cause->of_program && explanation->report->facts->app->user_count == 0)
               ? OCS_CAUSE_POSSIBLE
               : OCS_CAUSE_RULED_OUT;
}

static void add_causes(const OcsExplanation *explanation, const GPtrArray *ids, const GPtrArray *traits,
                       gboolean proved)
{
    OCS_EACH (const char, id, ids) {
        const OcsCause *cause = ocs_knowledge_find_cause(id);
        const gboolean applies = holds_all(traits, cause->needs);
        gboolean is_new = TRUE;
        OCS_EACH (const OcsSuspect, known, explanation->causes)
            is_new &= !g_str_equal(known->id, id);
        /* What belongs to other hardware or the other system is not worth a word. */
        if (!is_new || (!applies && !proved))
            continue;
        OcsSuspect *suspect = ocs_suspect_new();
        ocs_set(&suspect->id, id);
        ocs_set(&suspect->title, ocs_catalog_text(cause->title));
        ocs_set(&suspect->advice, ocs_catalog_text(cause->advice));
        suspect->status = judge(explanation, cause, suspect, proved);
        g_ptr_array_add(explanation->causes, suspect);
    }
}

static int compare_causes(const void *first, const void *second)
{
    return (int)(*(const OcsSuspect *const *)first)->status - (int)(*(const OcsSuspect *const *)second)->status;
}

static void add_meaning(const OcsExplanation *explanation, const OcsMessage *message, const char *quote)
{
    const char *text = ocs_catalog_text(message->meaning);
    OCS_EACH (OcsMeaning, known, explanation->messages) {
        if (g_str_equal(known->meaning, text)) {
            ocs_take(&known->text, g_strjoin("; ", known->text, quote, NULL));
            return;
        }
    }
    OcsMeaning *meaning = ocs_meaning_new();
    g_ptr_array_add(explanation->messages, meaning);
    ocs_set(&meaning->text, quote);
    ocs_set(&meaning->meaning, text);
}

OcsExplanation *ocs_explain(const OcsRecognition *recognition, const OcsReport *report, const GPtrArray *development)
{
    OcsExplanation *explanation = ocs_explanation_new();
    explanation->recognized = recognition->messages->len > 0;
    ocs_record_unref(explanation->report);
    explanation->report = ocs_record_ref(report);
    OCS_EACH (const OcsFinding, finding, development)
        g_ptr_array_add(explanation->development, ocs_record_ref(finding));

    g_autoptr(GPtrArray) traits = ocs_facts_traits(report->facts);
    OCS_EACH (const OcsMessage, message, recognition->messages) {
        add_meaning(explanation, message, recognition->quotes->pdata[message_index]);
        add_causes(explanation, message->proves, traits, TRUE);
    }
    OCS_EACH (const OcsMessage, message, recognition->messages)
        add_causes(explanation, message->causes, traits, FALSE);
    /* The sort is stable, so the likeliest of each status stays first. */
    g_ptr_array_sort(explanation->causes, compare_causes);
    return explanation;
}

gboolean ocs_explanation_wants_program(const OcsExplanation *explanation)
{
    OCS_EACH (const OcsSuspect, cause, explanation->causes) {
        if (cause->status == OCS_CAUSE_POSSIBLE && ocs_knowledge_find_cause(cause->id)->of_program)
            return TRUE;
    }
    return FALSE;
}

const char *ocs_cause_status_describe(OcsCauseStatus status)
{
    static const char *const words[] = {N_("Confirmed"), N_("Likely"), N_("Possible"), N_("Ruled out")};
    return _(words[status]);
}
