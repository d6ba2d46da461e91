/* How much a package manager would download. dnf and zypper tell only an administrator. */
#include "base/text.h"
#include "os/linux/command.h"
#include "packages/manager.h"
#include "packages/packages.h"

gint64 ocs_packages_measure(const GPtrArray *names)
{
    const OcsManager *manager = ocs_manager_find();
    if (manager != &ocs_apt && manager != &ocs_pacman)
        return 0;
    g_autofree char *output = NULL;
    ocs_run_tool(manager == &ocs_apt ? "apt-get --print-uris -qq -y --no-install-recommends install"
                                     : "pacman --sync --needed --print --print-format %n,%s",
                 names, NULL, &output);
    g_autoptr(GPtrArray) files = ocs_strings_new();
    ocs_collect_matches("^(?|'\\S+' (\\S+ \\d+)|(\\S+,\\d+)$)", output, files);
    gint64 size = 0;
    OCS_EACH (const char, file, files)
        size += g_ascii_strtoll(file + strcspn(file, " ,") + 1, NULL, 10);
    return size;
}
