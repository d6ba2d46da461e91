/* The explain command. */
#include "base/document.h"
#include "base/error.h"
#include "base/files.h"
#include "cli/cli.h"
#include "cli/print.h"
#include "os/paths.h"
#include "sdk/sdk.h"

#include <glib/gi18n.h>

static char *read_message(const CliOptions *options, GError **error)
{
    g_autofree char *words = options->operands ? g_strjoinv(" ", options->operands) : g_strdup("-");
    g_autoptr(GError) cause = NULL;
    char *text = NULL;
    if (!options->operands && ocs_os_is_terminal(stdin))
        ocs_fail(&cause, OCS_ERROR_INPUT, _("Give the message in quotes, a log's file name, or - for standard input."));
    else if (g_str_equal(words, "-") ||
             (g_file_test(words, G_FILE_TEST_EXISTS) && !g_file_test(words, G_FILE_TEST_IS_DIR)))
        text = ocs_input_read_text(words, OCS_LOG_LIMIT, &cause);
    else
        text = g_steal_pointer(&words);
    if (cause)
        ocs_fail(error, OCS_ERROR_INPUT, "%s", cause->message);
    return text;
}

static void print_cause(const OcsExplanation *explanation, const OcsSuspect *cause)
{
    static const CliStyle styles[] = {CLI_BAD, CLI_WARNING, CLI_STRONG};
    g_autoptr(GPtrArray) findings = ocs_explanation_find(explanation, cause);
    cli_write(stdout, styles[cause->status], "\n%s: ", ocs_cause_status_describe(cause->status));
    cli_write(stdout, CLI_STRONG, "%s\n", cause->title);
    OCS_EACH (const OcsFinding, finding, findings) {
        cli_line(stdout, 2, "%s [%s]", finding->title, ocs_finding_id(finding));
        cli_print_finding_details(stdout, finding);
    }
    if (findings->len == 0)
        cli_paragraph(stdout, 2, _("Remedy: %s"), cause->advice);
}

static void print_explanation(const OcsExplanation *explanation)
{
    const OcsReport *report = explanation->report;
    OCS_EACH (const OcsMeaning, message, explanation->messages) {
        cli_write(stdout, CLI_STRONG, "%s\n", message->text);
        cli_paragraph(stdout, 2, "%s", message->meaning);
    }
    if (*report->facts->app->path)
        cli_line(stdout, 0, "%s: %s", ocs_subject_describe(OCS_SUBJECT_PROGRAM), report->facts->app->path);
    gboolean has_heading = FALSE;
    OCS_EACH (const OcsSuspect, cause, explanation->causes) {
        if (cause->status != OCS_CAUSE_RULED_OUT) {
            print_cause(explanation, cause);
            continue;
        }
        if (!has_heading)
            cli_write(stdout, CLI_STRONG, "\n%s:\n", ocs_cause_status_describe(cause->status));
        has_heading = TRUE;
        cli_line(stdout, 2, "- %s", cause->title);
    }
    g_autoptr(GPtrArray) others = ocs_explanation_other_problems(explanation);
    OCS_EACH (const OcsFinding, finding, others)
        cli_print_finding(stdout, finding);
}

int cli_explain(const OcsEngine *engine, const CliOptions *options, GError **error)
{
    g_autofree char *text = read_message(options, error);
    g_autoptr(OcsExplanation) explanation =
        text ? ocs_engine_explain(engine, text, options->from, ocs_sdk_find_faults, error) : NULL;
    if (!explanation)
        return EXIT_PROBLEM;
    if (options->json) {
        g_autoptr(json_t) document = ocs_document_of(explanation);
        json_object_del(document, "report");
        json_object_update_new(document, ocs_report_to_document(explanation->report));
        cli_print_json(document);
        return EXIT_WORKS;
    }
    if (explanation->recognized) {
        print_explanation(explanation);
        cli_print_verdict(explanation->report);
    } else {
        cli_write(stdout, CLI_WARNING, "%s\n\n",
                  _("The message was not recognised. This is what the ordinary check finds."));
        cli_print_checklist(explanation->report);
        cli_print_findings(stdout, explanation->report, OCS_NOTE);
        cli_print_verdict(explanation->report);
    }
    if (!options->from)
        cli_print_next_command(stdout, explanation->report);
    if (ocs_explanation_wants_program(explanation))
        cli_line(stdout, 0, "%s", _("To narrow it down, add --app with the program's path."));
    return EXIT_WORKS;
}
