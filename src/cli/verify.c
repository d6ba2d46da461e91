/* The verify command. */
#include "cli/cli.h"
#include "cli/print.h"
#include "model/document.h"
#include "model/error.h"

#include <glib/gi18n.h>

static void print_devices(const OcsReport *report)
{
    OCS_EACH (const OcsDevice, device, report->facts->probe->devices) {
        g_autofree char *details = ocs_device_describe(device);
        const CliStyle short_of_passing = device->test == OCS_TEST_FAILED ? CLI_BAD : CLI_WARNING;
        cli_print_mark(device->test == OCS_TEST_PASSED ? CLI_GOOD : short_of_passing);
        cli_line(stdout, 0, "%d. %s: %s", (int)device->index, device->name, ocs_test_describe(device->test));
        cli_line(stdout, 4, "%s", details);
    }
}

int cli_verify(const OcsEngine *engine, const CliOptions *options, GError **error)
{
    gint64 device = 0;
    if (options->device && !g_ascii_string_to_signed(options->device, 10, 0, G_MAXINT, &device, NULL))
        return ocs_fail(error, OCS_ERROR_INPUT, _("--device takes a device's number, not “%s”."), options->device);
    g_autoptr(OcsReport) report =
        options->device ? ocs_engine_check_device(engine, device, error) : ocs_engine_check(engine, error);
    if (!report)
        return EXIT_PROBLEM;
    if (!options->json)
        print_devices(report);
    return cli_conclude(report, options, OCS_WARNING);
}
