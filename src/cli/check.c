/* The commands that only look: check and report. */
#include "base/document.h"
#include "base/error.h"
#include "cli/cli.h"
#include "cli/print.h"
#include "report/markdown.h"

#include <glib/gi18n.h>

int cli_conclude(const OcsReport *report, const CliOptions *options, OcsSeverity mildest)
{
    if (options->json) {
        g_autoptr(json_t) document = ocs_report_to_document(report);
        cli_print_json(document);
    } else {
        cli_print_findings(stdout, report, mildest);
        cli_print_verdict(report);
        if (!options->from)
            cli_print_next_command(report);
    }
    return ocs_report_works(report) ? EXIT_WORKS : EXIT_PROBLEM;
}

int cli_check(const OcsEngine *engine, const CliOptions *options, GError **error)
{
    g_autoptr(OcsReport) report =
        options->from ? ocs_engine_replay(engine, options->from, error) : ocs_engine_check(engine, error);
    if (!report)
        return EXIT_PROBLEM;
    if (!options->json)
        cli_print_checklist(report);
    return cli_conclude(report, options, OCS_NOTE);
}

int cli_report(const OcsEngine *engine, const CliOptions *options, GError **error)
{
    g_autoptr(OcsReport) report = ocs_engine_check(engine, error);
    if (!report)
        return EXIT_PROBLEM;
    g_autoptr(OcsReport) anonymous = ocs_engine_anonymize(engine, report);
    g_autoptr(json_t) document = ocs_report_to_document(anonymous);
    g_autofree char *text = options->markdown ? ocs_report_to_markdown(anonymous) : ocs_document_format(document);
    g_autoptr(GError) cause = NULL;
    /* Written in place, since the name may be a device such as /dev/stdout. */
    if (options->output && !g_file_set_contents_full(options->output, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, &cause))
        return ocs_fail(error, OCS_ERROR_INPUT, "%s", cause->message);
    if (options->output)
        cli_line(stderr, 0, _("Wrote %s, without your user and host names."), options->output);
    if (options->json)
        cli_print_json(document);
    else if (!options->output)
        cli_write(stdout, CLI_PLAIN, "%s", text);
    return EXIT_WORKS;
}
