/* The variables that steer OpenCL, and the login files that set them. */
#include "base/files.h"
#include "base/text.h"
#include "os/linux/command.h"
#include "os/machine.h"

#include <string.h>

#define SCRIPT_LIMIT ((gsize)1 << 20)
#define MAX_SCRIPTS 500

static const char *const loader_variables[] = {
    "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES", "OPENCL_LAYERS", "OPENCL_LAYER_PATH",
    "RUSTICL_ENABLE",  "POCL_DEVICES",       "LD_LIBRARY_PATH",   "LD_PRELOAD",
};

/* In the order in which a login reads them, so that the last value wins. */
static const char *const login_files[] = {
    "/etc/environment",
    "/etc/security/pam_env.conf",
    "/usr/lib/environment.d/*.conf",
    "/etc/environment.d/*.conf",
    "~/.config/environment.d/*.conf",
    "~/.pam_environment",
    "/etc/profile",
    "/etc/profile.d/*.sh",
    "/etc/bash.bashrc",
    "/etc/bashrc",
    "/etc/zsh/z*",
    "/etc/X11/Xsession.d/*",
    "/etc/fish/conf.d/*.fish",
    "~/.profile",
    "~/.bash_profile",
    "~/.bash_login",
    "~/.bashrc",
    "~/.zshenv",
    "~/.zprofile",
    "~/.zshrc",
    "~/.xprofile",
    "~/.xsessionrc",
    "~/.cshrc",
    "~/.config/fish/config.fish",
    "~/.config/fish/conf.d/*.fish",
    "~/.config/plasma-workspace/env/*.sh",
};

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

static void read_assignments(Scan *scan, const char *script, guint number, const char *line, gboolean at_every_login)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(scan->assignment, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        OCS_EACH (OcsVariable, variable, scan->variables) {
            if (!g_str_equal(variable->name, name))
                continue;
            g_autofree char *value = at_every_login ? plain_value(line, name) : NULL;
            variable->at_login = value != NULL;
            ocs_set(&variable->login_value, value);
            if (value || variable->present)
                ocs_strings_add_printf(variable->set_in, "%s:%u", script, number);
        }
    }
}

static void scan_scripts(Scan *scan)
{
    const guint always_read = scan->scripts->len;
    OCS_EACH (const char, script, scan->scripts) {
        g_autofree char *text = ocs_file_read_text(script, SCRIPT_LIMIT, NULL);
        g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
        for (guint i = 0; lines[i]; i++) {
            const char *line = g_strchomp(lines[i]);
            if (line[strspn(line, " \t")] == '#')
                continue;
            /* Login files have thousands of lines, and few are worth a regular expression. */
            if (strstr(line, "source") || strstr(line, ". ") || strstr(line, ".\t"))
                follow_inclusion(scan, line);
            if (names_a_variable(scan, line))
                read_assignments(scan, script, i + 1, line, script_index < always_read);
        }
    }
}

void ocs_os_read_environment(OcsFacts *facts, const OcsUser *user, const OcsCatalog *catalog)
{
    g_autoptr(GPtrArray) names = ocs_catalog_scheduler_variables(catalog);
    for (gsize i = 0; i < G_N_ELEMENTS(loader_variables); i++)
        ocs_strings_add(names, loader_variables[i]);

    g_autoptr(GPtrArray) variables = ocs_records_new();
    OCS_EACH (const char, name, names) {
        OcsVariable *variable = ocs_variable_new();
        g_ptr_array_add(variables, variable);
        ocs_set(&variable->name, name);
        ocs_set(&variable->value, g_getenv(name));
        variable->present = g_getenv(name) != NULL;
    }

    g_autoptr(GPtrArray) scripts = ocs_strings_new();
    g_autoptr(GRegex) assignment =
        g_regex_new("(?|(?<![\\w${])([A-Z_]+)(?:=|\\s+(?:DEFAULT|OVERRIDE)=)|\\bset(?:env| -\\w+)\\s+([A-Z_]+))",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) inclusion =
        g_regex_new("(?:^|[\\s;&])(?:\\.|source)\\s+[\"']?([^\\s\"';]+)", G_REGEX_RAW, 0, NULL);
    Scan scan = {variables, scripts, user, assignment, inclusion};
    for (gsize i = 0; i < G_N_ELEMENTS(login_files); i++)
        add_scripts(&scan, login_files[i]);
    scan_scripts(&scan);

    OCS_EACH (const OcsVariable, variable, variables) {
        if (variable->present || variable->set_in->len)
            g_ptr_array_add(facts->variables, ocs_record_ref(variable));
    }
}

char **ocs_os_probe_environment(void)
{
    return g_get_environ();
}

char **ocs_os_login_environment(void)
{
    return NULL;
}
