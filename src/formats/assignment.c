#include "formats/assignment.h"

#include <glib.h>
#include <string.h>

/* Nothing in it ends a command or goes on in the next line. */
#define WORD "(?:[^\\s\"'`;&|()<>\\\\$]|\"[^\"`\\\\]*+\"|'[^']*+'|\\$\\([^()]*+\\)|\\$)*+"
#define OTHER "\\w++(?:=" WORD ")?"
#define LINE_END "\\s*+;?(?:\\s*+(?<=\\s)#.*)?$"
#define LONGEST_LINE 8192

static gboolean matches(const char *pattern, const char *text, GMatchInfo **match)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return regex && g_regex_match(regex, text, 0, match);
}

char *ocs_assignment_switch_off(const char *file, const char *previous, const char *line, const char *name)
{
    if (strlen(line) > LONGEST_LINE || matches("(\\\\|&&|\\|)\\s*$", previous, NULL))
        return NULL;
    g_autofree char *sole =
        g_strdup_printf("^\\s*+(?:(?:export\\s+|declare -x\\s+|typeset -x\\s+)?%s=" WORD "(?:\\s*;\\s*export\\s+%s)?|"
                        "(?:setenv|set(?:\\s+-[-\\w]+)+)\\s+%s(?:\\s+(?=\\S)" WORD ")*|"
                        "%s(?:\\s+(?:DEFAULT|OVERRIDE)=" WORD ")+)" LINE_END,
                        name, name, name, name);
    const int indent = (int)strspn(line, " \t");
    /* sh refuses a block that holds only a comment. The other kinds of file have no ":". */
    const gboolean is_sh = !matches("(environment|\\.conf|\\.fish|cshrc)$", file, NULL);
    if (matches(sole, line, NULL))
        return g_strdup_printf("%.*s%s" OCS_SWITCHED_OFF_MARK " %s", indent, line, is_sh ? ": " : "", line + indent);

    g_autofree char *among =
        g_strdup_printf("^\\s*+export(?:\\s+" OTHER ")*?(\\s+%s=" WORD ")(?:\\s+" OTHER ")*" LINE_END, name);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    if (!matches(among, line, &match) || !g_match_info_fetch_pos(match, 1, &start, &end))
        return NULL;
    return g_strdup_printf("%.*s%s " OCS_SWITCHED_OFF_MARK "%.*s", start, line, line + end, end - start, line + start);
}
