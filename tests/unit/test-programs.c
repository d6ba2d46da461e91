/* Each file of data/programs is whole and sound, and settings are edited without a trace. */
#include "base/text.h"
#include "diagnose/conditions.h"
#include "formats/assignment.h"
#include "generated/programs.json.h"
#include "model/known-program.h"

#include "os/paths.h"
#include <string.h>

static void assert_no_unknown_key(json_t *written, json_t *understood)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (written, key, value) {
        if (!json_object_get(understood, key))
            g_error("“%s” is no member of a program's file", key);
        assert_no_unknown_key(value, json_object_get(understood, key));
    }
    for (size_t i = 0; i < json_array_size(written); i++)
        assert_no_unknown_key(json_array_get(written, i), json_array_get(understood, i));
}

static void assert_pattern(const char *pattern, int groups)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, &error);
    g_assert_no_error(error);
    g_assert_cmpint(g_regex_get_capture_count(regex), >=, *pattern ? groups : 0);
}

static gboolean is_subject(const OcsKnownProgram *program, const char *subject)
{
    g_autoptr(OcsDevice) device = ocs_device_new();
    g_autoptr(json_t) members = ocs_record_to_json(device);
    g_autofree char *variable = ocs_first_match(subject, "^\\$(\\w+)(:\\d)?$");
    gboolean found = json_object_get(members, subject) || ocs_patterns_match(program->settings->keys, subject) ||
                     ocs_strings_contain(program->variables, variable) ||
                     ocs_text_matches(subject, "^(os|command|loader|sandbox|devices(_of_type)?|memory_mib|"
                                               "gpu_vendors|platform_version|platform_number|device_number)$");
    OCS_EACH (const OcsMark, mark, program->marks)
        found |= g_str_equal(mark->name, subject);
    return found;
}

static void assert_conditions(const OcsKnownProgram *program, const GPtrArray *conditions)
{
    OCS_EACH (const char, condition, conditions) {
        g_autofree char *subject = g_strndup(condition, strcspn(condition, " "));
        if (!ocs_condition_is_sound(condition) || !is_subject(program, subject))
            g_error("%s: “%s” is no condition", program->id, condition);
    }
}

static void test_file(const void *data)
{
    const guint position = GPOINTER_TO_UINT(data);
    const OcsKnownProgram *program = ocs_known_programs()->pdata[position];
    g_autoptr(json_t) files = json_loads(programs_json, 0, NULL);
    g_autoptr(json_t) understood = ocs_record_to_json(program);
    assert_no_unknown_key(json_array_get(files, position), understood);
    g_assert_true(*program->name &&
                  (program->commands->len || program->paths->len || program->files->len || *program->module));
    g_assert_true(program->homes->len == 0 || program->commands->len);
    OCS_EACH (const OcsMark, mark, program->marks)
        assert_pattern(mark->pattern, 1);
    OCS_EACH (const OcsDemand, demand, program->demands) {
        g_assert_true(demand->refuses->len && g_str_has_suffix(demand->because, "."));
        assert_conditions(program, demand->refuses);
    }
    OCS_EACH (const OcsSwitch, known, program->switches) {
        g_assert_true(g_str_has_suffix(known->because, "."));
        g_assert_true(*known->key ? *known->is && ocs_patterns_match(program->settings->keys, known->key)
                                  : !*known->set);
        const gboolean is_problem = known->severity == OCS_PROBLEM && known->kind != OCS_SWITCH_UNNEEDED;
        g_assert_true(!is_problem || *known->set || known->empty || *known->advice);
        assert_pattern(known->is, 0);
        assert_conditions(program, known->when);
    }
    const OcsTestRecipe *test = program->self_test;
    g_assert_true(test->command->len == 0 || (test->seconds > 0 && *test->refusals));
    assert_pattern(test->device, 1);
    assert_pattern(test->refusals, 0);
    OCS_EACH (const char, sign, test->passes)
        assert_pattern(sign, 0);
    OCS_EACH (const char, setting, test->environment)
        g_assert_nonnull(strchr(setting, '='));
    OCS_EACH (const char, input, test->inputs)
        g_assert_nonnull(strchr(input, '='));
}

static void test_settings(void)
{
    static const struct {
        OcsSyntax syntax;
        const char *key;
        const char *before;
        const char *after;
    } cases[] = {
        {OCS_SYNTAX_LINES, "k", "\xEF\xBB\xBF k = off \r\nkk=off\r\n", "\xEF\xBB\xBF k = on \r\nkk=off\r\n"},
        {OCS_SYNTAX_LINES, "k", "k=a\n#k=b\nk=\n", "k=a\n#k=b\nk=on\n"},
        {OCS_SYNTAX_SECTIONS, "A/k", "[A]\nj=1\n\n[B]\nk=2\n", "[A]\nj=1\nk=on\n\n[B]\nk=2\n"},
        {OCS_SYNTAX_XML, "k", "<a><k> 1 </k><!-- <k>2</k> --></a>", "<a><k> on </k><!-- <k>2</k> --></a>"},
        {OCS_SYNTAX_XML, "k", "<a><k/></a>", "<a><k>on</k></a>"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) before = g_bytes_new_static(cases[i].before, strlen(cases[i].before));
        g_autoptr(GBytes) entry = ocs_settings_word(before, cases[i].syntax, cases[i].key, "on");
        g_autoptr(GBytes) after = ocs_settings_put(before, cases[i].syntax, cases[i].key, entry);
        g_autofree char *text = g_strndup(g_bytes_get_data(after, NULL), g_bytes_get_size(after));
        g_assert_cmpstr(text, ==, cases[i].after);
    }
}

#define OFF OCS_SWITCHED_OFF_MARK " "

static void test_assignments(void)
{
    static const char *const cases[][4] = {
        {".profile", "", "  export V=\"a b\" # why", "  : " OFF "export V=\"a b\" # why"},
        {".profile", "", "V=$(cat /x); export V", ": " OFF "V=$(cat /x); export V"},
        {".zshrc", "", "export A=1 V=2 B", "export A=1 B " OFF "V=2"},
        {"config.fish", "", "set -gx V a b", OFF "set -gx V a b"},
        {"/etc/environment", "", "V=1", OFF "V=1"},
        {"pam_env.conf", "", "V DEFAULT=1", OFF "V DEFAULT=1"},
        {".profile", "", "V=1 program", NULL},
        {".profile", "", "export VV=1", NULL},
        {".profile", "", "test -e /x && export V=1", "test -e /x && : " OFF "export V=1"},
        {".profile", "", "if a; then V=1; B='; V=2;'; fi", "if a; then :; B='; V=2;'; fi " OFF "V=1"},
        {"config.fish", "", "set -x V 1; set -x B 2", "true; set -x B 2 " OFF "set -x V 1"},
        {".profile", "", "V=1; B='open", NULL},
        {".profile", "", "V=1 | cat", NULL},
        {".profile", "", "export V=\"open", NULL},
        {".profile", "export A=1 \\", "V=1", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *without = ocs_assignment_switch_off(cases[i][0], cases[i][1], cases[i][2], "V");
        g_assert_cmpstr(without, ==, cases[i][3]);
    }
}

static void test_shortening(void)
{
    /* The file, the line, the piece to cut or NULL, and the result. */
    static const char *const cases[][4] = {
        {".profile", "export V=\"/a:/b:/c\"", "/b", "export V=\"/a:/c\" " OFF "one entry"},
        {".profile", "export V=/a:$X/b:$V", "$X/b", "export V=/a${V:+:${V}} " OFF "one entry"},
        {".profile", "export V=\"$HOME\"/b:/a", "\"$HOME\"/b", "export V=/a " OFF "one entry"},
        {".profile", "export V=/b${V:+:$V}", "/b", ": " OFF "export V=/b${V:+:$V}"},
        {".profile", "export V=\"$V:/a\"", NULL, "export V=\"${V:+${V}:}/a\" # Changed by OpenCL Setup"},
        {".profile", "export V=/a:/a/b", "/b", NULL},
        {".profile", "export V=/a", NULL, NULL},
        {"/etc/environment", "V=/a:/b", "/b", "V=/a"},
        {"config.fish", "set -gx V /a /b $V", "/b", "set -gx V /a $V " OFF "one entry"},
        {"/fish_variables", "SETUVAR --export V:/a\\x1e/b", "/a", "SETUVAR --export V:/b"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) pieces = g_ptr_array_new();
        if (cases[i][2])
            g_ptr_array_add(pieces, (char *)cases[i][2]);
        g_autofree char *shorter = ocs_assignment_shorten(cases[i][0], "", cases[i][1], "V", pieces);
        g_assert_cmpstr(shorter, ==, cases[i][3]);
    }
}

int main(int argc, char **argv)
{
    g_strfreev(ocs_os_start_program(argv));
    g_test_init(&argc, &argv, NULL);
    OCS_EACH (const OcsKnownProgram, program, ocs_known_programs()) {
        g_autofree char *path = g_strconcat("/programs/", program->id, NULL);
        g_test_add_data_func(path, GUINT_TO_POINTER(program_index), test_file);
    }
    g_test_add_func("/settings", test_settings);
    g_test_add_func("/assignments", test_assignments);
    g_test_add_func("/assignments/shortening", test_shortening);
    return g_test_run();
}
