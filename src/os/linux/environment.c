/* The variables that steer OpenCL, and the login files that set them. */
#include "base/files.h"
#include "base/text.h"
#include "os/linux/command.h"
#include "os/machine.h"

#include "formats/assignment.h"
#include "os/apps.h"
#include "os/linux/login-files.h"
#include <string.h>

#define SCRIPT_LIMIT ((gsize)1 << 20)
#define MAX_SCRIPTS 500

typedef struct {
    GPtrArray *variables;
    GPtrArray *scripts;
    const OcsUser *user;
    GRegex *assignment;
    GRegex *inclusion;
} Scan;

static void add_scripts(Scan *scan, const char *pattern)
{
    g_autoptr(GString) expanded = g_string_new(pattern);
    g_string_replace(expanded, "${HOME}", "~", 1);
    g_string_replace(expanded, "$HOME", "~", 1);
    if (*expanded->str == '~')
        g_string_replace(expanded, "~", scan->user->home, 1);
    g_autoptr(GPtrArray) paths = ocs_glob(expanded->str);
    if (*expanded->str == '/' && scan->scripts->len < MAX_SCRIPTS)
        ocs_strings_add_all(scan->scripts, paths);
}

/* What a line sets for certain: no expansion in it, and no condition around it. Otherwise NULL. */
static char *plain_value(const char *line, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("^(?:export\\s+)?%s=([^$`~;&|]*)$", name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, line, 0, &match))
        return NULL;
    g_autofree char *quoted = g_match_info_fetch(match, 1);
    g_auto(GStrv) words = NULL;
    return g_strdup(g_shell_parse_argv(quoted, NULL, &words, NULL) ? words[0] : "");
}

static gboolean names_a_variable(const Scan *scan, const char *line)
{
    OCS_EACH (const OcsVariable, variable, scan->variables) {
        if (strstr(line, variable->name))
            return TRUE;
    }
    return FALSE;
}

static void follow_inclusion(Scan *scan, const char *line)
{
    g_autoptr(GMatchInfo) included = NULL;
    if (!g_regex_match(scan->inclusion, line, 0, &included))
        return;
    g_autofree char *path = g_match_info_fetch(included, 1);
    add_scripts(scan, path);
}

static void note_edits(const Scan *scan, const OcsVariable *variable, const char *script, char *const *lines,
                       guint index)
{
    const char *place = variable->set_in->pdata[variable->set_in->len - 1];
    const char *previous = index ? lines[index - 1] : "";
    g_autofree char *without = ocs_assignment_switch_off(script, previous, lines[index], variable->name);
    if (!without || !(ocs_may_edit_login_file(script, scan->user) ? ocs_os_user_may_change(script)
                                                                  : ocs_may_edit_login_file(script, NULL)))
        return;
    ocs_strings_add(variable->switchable, place);
    g_autoptr(GPtrArray) entries = ocs_variable_entries(variable, ":");
    /* In a file that is everyone's, ~ is not this user's alone. */
    const char *home = ocs_may_edit_login_file(script, scan->user) ? scan->user->home : "";
    OCS_EACH (const char, entry, entries) {
        g_autofree char *shorter =
            ocs_assignment_drop_entry(script, previous, lines[index], variable->name, entry, home);
        if (shorter)
            ocs_strings_add_printf(variable->removable, "%s\n%s", entry, place);
    }
}

static void read_assignments(Scan *scan, const char *script, char *const *lines, guint index, const char *mask,
                             gboolean at_every_login)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_auto(GStrv) halves = g_strsplit(lines[index], OCS_SWITCHED_OFF_MARK, 2);
    const char *line = g_strchomp(halves[0]);
    for (g_regex_match(scan->assignment, mask, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        OcsVariable *variable = ocs_variables_find(scan->variables, name);
        if (!variable)
            continue;
        g_autofree char *value = at_every_login ? plain_value(line, name) : NULL;
        variable->at_login = value != NULL;
        ocs_set(&variable->login_value, value);
        if (!value && !variable->present)
            continue;
        ocs_strings_add_printf(variable->set_in, "%s:%u", script, index + 1);
        note_edits(scan, variable, script, lines, index);
    }
}

static void scan_scripts(Scan *scan)
{
    const guint always_read = scan->scripts->len;
    OCS_EACH (const char, script, scan->scripts) {
        g_autofree char *text = ocs_file_read_text(script, SCRIPT_LIMIT, NULL);
        g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
        g_auto(GStrv) masks = NULL;
        for (guint i = 0; lines[i]; i++) {
            const char *line = g_strchomp(lines[i]);
            if (line[strspn(line, " \t")] == '#')
                continue;
            /* Login files have thousands of lines, and few are worth a regular expression. */
            if (strstr(line, "source") || strstr(line, ". ") || strstr(line, ".\t"))
                follow_inclusion(scan, line);
            if (!names_a_variable(scan, line))
                continue;
            masks = masks ? masks : ocs_assignment_mask_lines(script, text);
            read_assignments(scan, script, lines, i, masks[i], script_index < always_read);
        }
    }
}

void ocs_os_read_variables(GPtrArray *found, const GPtrArray *names, const OcsUser *user)
{

    g_autoptr(GPtrArray) variables = ocs_records_new();
    OCS_EACH (const char, name, names) {
        OcsVariable *variable = ocs_variable_new();
        g_ptr_array_add(variables, variable);
        ocs_set(&variable->name, name);
        ocs_set(&variable->value, ocs_os_getenv(name));
        variable->present = ocs_os_getenv(name) != NULL;
    }

    g_autoptr(GPtrArray) scripts = ocs_list_login_files(user);
    g_autoptr(GRegex) assignment = g_regex_new(
        "(?|(?<![\\w${])([A-Z]\\w*)(?:=|\\s+(?:DEFAULT|OVERRIDE)=)|\\bset(?:env| -\\w+)\\s+([A-Z][A-Z_0-9]*))",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) inclusion =
        g_regex_new("(?:^|[\\s;&])(?:\\.|source)\\s+[\"']?([^\\s\"';]+)", G_REGEX_RAW, 0, NULL);
    Scan scan = {variables, scripts, user, assignment, inclusion};

    scan_scripts(&scan);

    OCS_EACH (const OcsVariable, variable, variables) {
        if (variable->present || variable->set_in->len)
            g_ptr_array_add(found, ocs_record_ref(variable));
    }
}

void ocs_os_read_environment(OcsFacts *facts, const OcsUser *user, const OcsCatalog *catalog)
{
    g_autoptr(GPtrArray) names = ocs_catalog_scheduler_variables(catalog);
    ocs_add_steering_variables(names);
    ocs_os_read_variables(facts->variables, names, user);
}

char **ocs_os_login_environment(void)
{
    return NULL;
}
