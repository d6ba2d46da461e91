#include "formats/assignment.h"

#include "formats/shell-text.h"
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

static gboolean is_for_sh(const char *file)
{
    return !matches("(environment|\\.conf|\\.fish|cshrc)$", file, NULL);
}

/* Puts a command that does nothing in place of each that is only that assignment. */
static char *replace_among_commands(const char *line, const char *sole, const char *nothing)
{
    g_autofree char *mask = ocs_shell_mask(line);
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autoptr(GString) old = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int copied = 0;
    matches("(?:^|;|&&|\\|\\|)\\s*+(?:(?:then|else|do|and|or)\\s++)?([^;&|#]*[^;&|#\\s])(?=\\s*(?:;|&&|\\|\\||\\s#|$))",
            mask, &match);
    for (int start = 0, end = 0; g_match_info_matches(match) && g_match_info_fetch_pos(match, 1, &start, &end);
         g_match_info_next(match, NULL)) {
        g_autofree char *command = g_strndup(line + start, (gsize)(end - start));
        if (!matches(sole, command, NULL))
            continue;
        g_string_append_printf(rest, "%.*s%s", start - copied, line + copied, nothing);
        g_string_append_printf(old, " %s", command);
        copied = end;
    }
    /* The mark is a comment, so nothing may go on in the next line. */
    g_autofree char *probe = g_strconcat(line, "\n;", NULL);
    g_autofree char *probe_mask = ocs_shell_mask(probe);
    if (old->len == 0 || g_str_has_suffix(line, "\\") || !g_str_has_suffix(probe_mask, ";"))
        return NULL;
    return g_strconcat(rest->str, line + copied, " " OCS_SWITCHED_OFF_MARK, old->str, NULL);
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
    const gboolean is_sh = is_for_sh(file);
    if (matches(sole, line, NULL))
        return g_strdup_printf("%.*s%s" OCS_SWITCHED_OFF_MARK " %s", indent, line, is_sh ? ": " : "", line + indent);

    g_autofree char *among =
        g_strdup_printf("^\\s*+export(?:\\s+" OTHER ")*?(\\s+%s=" WORD ")(?:\\s+" OTHER ")*" LINE_END, name);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    if (!matches(among, line, &match) || !g_match_info_fetch_pos(match, 1, &start, &end))
        return is_sh || g_str_has_suffix(file, ".fish") ? replace_among_commands(line, sole, is_sh ? ":" : "true")
                                                        : NULL;
    return g_strdup_printf("%.*s%s " OCS_SWITCHED_OFF_MARK "%.*s", start, line, line + end, end - start, line + start);
}

static char *spellings(const char *entry, const char *home)
{
    const gboolean is_at_home = *home && g_str_has_prefix(entry, home) && entry[strlen(home)] == '/';
    g_autofree char *whole = g_regex_escape_string(entry, -1);
    g_autofree char *rest = g_regex_escape_string(entry + (is_at_home ? strlen(home) : 0), -1);
    return is_at_home ? g_strdup_printf("(?:%s|(?:~|\\$HOME|\\$\\{HOME\\})%s)", whole, rest) : g_steal_pointer(&whole);
}

/* Cuts out the first group of the first pattern that matches. No empty entry may stay: it would mean the working
 * folder. */
static char *cut_entry(const char *value, const char *name, const char *spelt, gboolean is_fish)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(patterns, g_strdup_printf("(?:^[\"']?|:)(%s:)(?=[/$~])", spelt));
    g_ptr_array_add(patterns, g_strdup_printf("[^+](:%s)(?=[\"']?$|\\$\\{%s:\\+:)", spelt, name));
    g_ptr_array_add(patterns, g_strdup_printf("^[\"']?(%s)[\"']?$", spelt));
    if (is_fish)
        g_ptr_array_add(patterns, g_strdup_printf("(?:^|\\s)(([\"']?)%s\\2)(?=\\s|$)", spelt));
    for (guint i = 0; i < patterns->len; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        int start = 0;
        int end = 0;
        if (matches(patterns->pdata[i], value, &match) && g_match_info_fetch_pos(match, 1, &start, &end))
            return g_strdup_printf("%.*s%s", start, value, value + end);
    }
    return NULL;
}

char *ocs_assignment_drop_entry(const char *file, const char *previous, const char *line, const char *name,
                                const char *entry, const char *home)
{
    g_autofree char *without = ocs_assignment_switch_off(file, previous, line, name);
    g_autofree char *spelt = spellings(entry, home);
    const gboolean is_fish = g_str_has_suffix(file, ".fish");
    g_autofree char *assignment = g_strdup_printf(is_fish ? "\\s%s\\s+(" WORD "(?:\\s+(?=[^\\s#])" WORD ")*)"
                                                          : "(?:^|\\s)%s(?:=|\\s+(?:DEFAULT=|OVERRIDE=)?)(" WORD ")",
                                                  name);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    if (!without || !matches(assignment, line, &match) || !g_match_info_fetch_pos(match, 1, &start, &end))
        return NULL;

    /* A line that only adds this entry to the list has nothing left to do. */
    g_autofree char *value = g_match_info_fetch(match, 1);
    g_autofree char *adds =
        g_strdup_printf("^\"?(?:%s\\$\\{%s:\\+:\\$\\{?%s\\}?\\}|\\$\\{%s:\\+\\$\\{?%s\\}?:\\}%s)\"?$", spelt, name,
                        name, name, name, spelt);
    if (matches(adds, value, NULL))
        return g_steal_pointer(&without);
    g_autofree char *rest = cut_entry(value, name, spelt, is_fish);
    return rest ? g_strdup_printf("%.*s%s%s%s", start, line, rest, line + end,
                                  is_for_sh(file) || is_fish ? " " OCS_SWITCHED_OFF_MARK " one entry" : "")
                : NULL;
}

char **ocs_assignment_mask_lines(const char *file, const char *text)
{
    g_autofree char *mask = is_for_sh(file) || g_str_has_suffix(file, ".fish") ? ocs_shell_mask(text) : g_strdup(text);
    return g_strsplit(mask, "\n", -1);
}
