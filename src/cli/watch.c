#include "cli/cli.h"

#include "base/document.h"
#include "base/error.h"
#include "cli/print.h"
#include "report/watch.h"
#include <glib/gi18n.h>

/* On standard error: the output is the command's. */
static void print_watch(const OcsReport *report)
{
    const OcsWatch *watch = report->facts->watch;
    g_autoptr(GPtrArray) lines = ocs_watch_summarize(watch);
    g_autofree char *headline = ocs_watch_headline(watch);
    cli_write(stderr, CLI_PLAIN, "\n");
    OCS_EACH (const char, line, lines)
        cli_line(stderr, 0, "%s", line);
    OCS_EACH (const OcsFinding, finding, report->findings) {
        if (finding->severity == OCS_PROBLEM || finding->kind == OCS_FINDING_WATCH_UNSEEN)
            cli_print_finding(stderr, finding);
    }
    cli_write(stderr, ocs_watch_was_served(watch) ? CLI_GOOD : CLI_BAD, "\n%s.\n", headline);
    if (!ocs_report_works(report))
        cli_print_next_command(stderr, report);
}

int cli_watch(const OcsEngine *engine, const CliOptions *options, GError **error)
{
    if (!options->command || !options->command[0])
        return ocs_fail(error, OCS_ERROR_INPUT, _("Give the command after “--”: opencl-setup watch -- COMMAND"));
    if (options->json)
        return ocs_fail(error, OCS_ERROR_INPUT, _("The output belongs to the command. For JSON, use -o FILE."));
    g_autoptr(OcsReport) report = ocs_engine_watch(engine, options->command, error);
    if (!report)
        return EXIT_PROBLEM;
    print_watch(report);
    g_autoptr(OcsReport) anonymous = options->output ? ocs_engine_anonymize(engine, report) : NULL;
    g_autoptr(json_t) document = anonymous ? ocs_report_to_document(anonymous) : NULL;
    g_autofree char *text = document ? ocs_document_format(document) : NULL;
    if (text && !cli_write_file(options->output, text, error))
        return EXIT_PROBLEM;
    return ocs_watch_was_served(report->facts->watch) ? EXIT_WORKS : EXIT_PROBLEM;
}
