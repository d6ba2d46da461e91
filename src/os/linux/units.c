/* systemd's unit files. */
#include "os/services.h"

#include "formats/settings.h"

#include "base/files.h"
#include "base/text.h"
#include "model/known-program.h"
#include "os/images.h"
#include <string.h>

#define UNIT_LIMIT ((gsize)1 << 20)
/* A unit's other variables may be passwords. */
#define STEERS_OPENCL                                                                                                \
    "^(OCL_|OPENCL_|RUSTICL_|POCL_|HSA_|ROCR?_|GPU_(DEVICE_ORDINAL|MAX_|FORCE_|USE_)|(CUDA|HIP)_VISIBLE|LD_LIBRARY_" \
    "PATH$)"

/* The first has the last word. */
static const char *const unit_folders[] = {"/etc/systemd/system", "/run/systemd/system",
                                           "/usr/local/lib/systemd/system", "/usr/lib/systemd/system",
                                           "/lib/systemd/system"};

static GPtrArray *read_entries(const char *path, OcsSyntax syntax)
{
    g_autoptr(GBytes) text = ocs_file_read(path, UNIT_LIMIT, NULL);
    return text ? ocs_settings_list(text, syntax) : g_ptr_array_new();
}

static void set_variable(const OcsService *service, const char *name, const char *value, const char *path)
{
    if (!ocs_text_matches(name, STEERS_OPENCL))
        return;
    OcsVariable *variable = ocs_variables_find(service->variables, name);
    if (!variable)
        g_ptr_array_add(service->variables, variable = ocs_variable_new());
    variable->present = TRUE;
    ocs_set(&variable->name, name);
    ocs_set(&variable->value, value);
    ocs_strings_add(variable->set_in, path);
}

/* An empty value takes back the earlier ones. */
static void read_list(GPtrArray *list, const char *value)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(value, NULL, &words, NULL))
        g_ptr_array_set_size(list, 0);
    for (guint i = 0; words && words[i]; i++)
        ocs_strings_add(list, words[i]);
}

static void read_environment(const OcsService *service, const char *value, const char *path)
{
    g_autoptr(GPtrArray) assignments = ocs_strings_new();
    read_list(assignments, value);
    if (!*value)
        g_ptr_array_set_size(service->variables, 0);
    OCS_EACH (const char, assignment, assignments) {
        g_auto(GStrv) halves = g_strsplit(assignment, "=", 2);
        if (halves[0] && halves[1])
            set_variable(service, halves[0], halves[1], path);
    }
}

static void read_unit_file(OcsService *service, const char *path, GPtrArray *environment_files)
{
    g_autoptr(GPtrArray) entries = read_entries(path, OCS_SYNTAX_SECTIONS);
    OCS_EACH (const OcsEntry, entry, entries) {
        if (g_str_equal(entry->key, "Service/User"))
            ocs_set(&service->account, entry->value);
        else if (g_str_equal(entry->key, "Service/Group") && *entry->value)
            ocs_strings_add(service->groups, entry->value);
        else if (g_str_equal(entry->key, "Service/SupplementaryGroups"))
            read_list(service->groups, entry->value);
        else if (g_str_equal(entry->key, "Service/Environment"))
            read_environment(service, entry->value, path);
        else if (g_str_equal(entry->key, "Service/EnvironmentFile"))
            read_list(environment_files, entry->value);
        else if (g_str_equal(entry->key, "Service/PrivateDevices"))
            service->hides_devices = ocs_text_matches(entry->value, "^(yes|true|on|1)$");
    }
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(ocs_base_name(*(const char *const *)first), ocs_base_name(*(const char *const *)second));
}

static GPtrArray *list_drop_ins(const char *unit)
{
    GPtrArray *files = ocs_strings_new();
    for (gsize i = 0; i < G_N_ELEMENTS(unit_folders); i++) {
        g_autofree char *pattern = g_strdup_printf("%s/%s.d/*.conf", unit_folders[i], unit);
        g_ptr_array_extend_and_steal(files, ocs_paths_matching(pattern));
    }
    g_ptr_array_sort(files, compare_names);
    for (guint i = files->len; i-- > 1;) {
        if (compare_names(&files->pdata[i], &files->pdata[i - 1]) == 0)
            g_ptr_array_remove_index(files, i);
    }
    return files;
}

gboolean ocs_os_read_unit(const char *unit, OcsService *service)
{
    g_autofree char *file = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(unit_folders) && !(file && g_file_test(file, G_FILE_TEST_EXISTS)); i++)
        ocs_take(&file, g_build_filename(unit_folders[i], unit, NULL));
    /* A masked one leads to /dev/null. */
    if (!ocs_text_matches(unit, "^\\w[\\w.-]*\\.service\\z") || !g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return FALSE;
    ocs_set(&service->unit, unit);
    ocs_set(&service->file, file);
    g_autoptr(GPtrArray) environment_files = ocs_strings_new();
    g_autoptr(GPtrArray) drop_ins = list_drop_ins(unit);
    read_unit_file(service, file, environment_files);
    OCS_EACH (const char, drop_in, drop_ins)
        read_unit_file(service, drop_in, environment_files);
    OCS_EACH (const char, listed, environment_files) {
        const char *path = listed + (*listed == '-');
        g_autoptr(GPtrArray) entries = read_entries(path, OCS_SYNTAX_LINES);
        OCS_EACH (const OcsEntry, entry, entries) {
            g_autofree char *value = g_shell_unquote(entry->value, NULL);
            set_variable(service, entry->key, value ? value : entry->value, path);
        }
    }
    if (!*service->account)
        ocs_set(&service->account, "root");
    return TRUE;
}

gboolean ocs_os_read_program_unit(const char *unit, OcsService *service)
{
    if (!ocs_os_read_unit(unit, service))
        return FALSE;
    OCS_EACH (const OcsKnownProgram, program, ocs_known_programs()) {
        if (ocs_strings_contain(program->units, unit))
            return TRUE;
    }
    g_autofree char *pattern = g_strconcat("/etc/systemd/system/*.wants/", unit, NULL);
    g_autoptr(GPtrArray) links = ocs_paths_matching(pattern);
    return links->len && !g_str_has_prefix(unit, "systemd-") &&
           !ocs_text_matches(service->account, "^(root|0+|nobody)$");
}

char *ocs_os_find_unit(const char *program)
{
    g_autoptr(GPtrArray) enabled = ocs_paths_matching("/etc/systemd/system/*.wants/*.service");
    g_autofree char *wanted = ocs_real_path(program);
    OCS_EACH (const char, link, enabled) {
        g_autofree char *text = ocs_file_read_text(link, UNIT_LIMIT, NULL);
        g_autofree char *command = ocs_first_match(text ? text : "", "^ExecStart *= *[-@:]*\"?(/[^\\s\"]+)");
        g_autofree char *real = *command ? ocs_real_path(command) : NULL;
        g_autoptr(OcsService) service = ocs_service_new();
        if (real && g_strcmp0(real, wanted) == 0 && ocs_os_read_program_unit(ocs_base_name(link), service))
            return g_strdup(service->unit);
    }
    return NULL;
}
