#include "engine/hints.h"

#include "os/desktop.h"

static gboolean spell(const GMatchInfo *match G_GNUC_UNUSED, GString *result, void *unused G_GNUC_UNUSED)
{
    const char *command = ocs_os_own_command();
    g_string_append(result, command ? command : "opencl-setup");
    return FALSE;
}

char *ocs_spell_commands(const char *text)
{
    if (!strstr(text, "opencl-setup "))
        return g_strdup(text);
    /* Not a file of that name, nor the heading of a report in Markdown. */
    g_autoptr(GRegex) regex =
        g_regex_new("(?<![\\w/\\\\>-])opencl-setup(?= (?:[a-z]{3}|--help))", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, text, -1, 0, 0, spell, NULL, NULL);
}
