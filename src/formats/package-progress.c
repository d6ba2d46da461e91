#include "formats/package-progress.h"

#include "base/text.h"

#include <glib/gi18n.h>
#include <string.h>

gboolean ocs_package_progress_read(const char *line, OcsTransfer *transfer)
{
    g_autofree char *percent = ocs_first_match(line, "^(?:dl|pm)status:.*?:(\\d+)(?:\\.\\d+)?:");
    /* "(2/7) installing", "[2/7] Installing", and dnf 4's "Installing : name 2/7". */
    g_autofree char *count =
        ocs_first_match(line, "(?|^(?:Retrieving: .*)?[(\\[] *(\\d+/\\d+)[)\\]]|^  Installing .* (\\d+/\\d+) *$)");
    const gboolean downloads =
        g_str_has_prefix(line, "dlstatus") || g_str_has_prefix(line, "Retrieving") || strstr(line, "B/s");
    *transfer = (OcsTransfer){.done = g_ascii_strtoll(*count ? count : percent, NULL, 10),
                              .total = *count ? g_ascii_strtoll(strchr(count, '/') + 1, NULL, 10) : 100,
                              .phase = downloads ? _("Downloading") : _("Working")};
    return (*percent || *count) && transfer->total > 0 && transfer->done <= transfer->total;
}
