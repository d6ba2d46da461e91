/* From what the user pointed at to the files and folders that make up the program. */
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "formats/script.h"
#include "model/knowledge.h"
#include "os/apps.h"
#include "os/paths.h"
#include "programs/reading.h"

#include <glib/gi18n.h>
#include <string.h>

#define SCRIPT_LIMIT ((gsize)1 << 20)
#define MAX_LAUNCHERS 64

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static char *find_below(const char *folder, const char *const *names)
{
    for (guint i = 0; names[i]; i++) {
        g_autofree char *path = g_canonicalize_filename(names[i], folder);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* The virtual or conda environment that holds a path, or NULL. */
static char *find_environment(const char *path)
{
    g_autofree char *folder = g_strdup(path);
    for (gsize length = 0; length != strlen(folder); ocs_take(&folder, g_path_get_dirname(folder))) {
        g_autofree char *mark = find_below(folder, (const char *const[]){"pyvenv.cfg", "conda-meta", NULL});
        if (mark)
            return g_steal_pointer(&folder);
        length = strlen(folder);
    }
    return NULL;
}

/* On Windows, a virtual environment's python.exe only starts the one that pyvenv.cfg names. */
static void adopt_python(OcsReading *reading, const char *environment)
{
    g_autofree char *file = g_build_filename(environment, "pyvenv.cfg", NULL);
    g_autofree char *settings = ocs_file_read_text(file, SCRIPT_LIMIT, NULL);
    g_autofree char *home = ocs_first_match(settings ? settings : "", "^home *= *(.*?)\\s*$");
    g_autofree char *base =
        *home && ocs_os_is_local(home) ? find_below(home, (const char *const[]){"python.exe", NULL}) : NULL;
    g_autofree char *own = find_below(environment, (const char *const[]){"bin/python", "python.exe", NULL});
    ocs_take(&reading->hosts[OCS_HOST_PYTHON], base || own ? ocs_real_path(base ? base : own) : NULL);
}

static void add_python(OcsReading *reading, const char *interpreter)
{
    g_autofree char *environment = find_environment(interpreter);
    g_autofree char *real = ocs_real_path(interpreter);
    g_autoptr(GPtrArray) folders =
        environment || !real ? ocs_strings_new() : ocs_os_python_folders(real, reading->collector->user);
    ocs_set(&reading->hosts[OCS_HOST_PYTHON], real);
    if (environment) {
        adopt_python(reading, environment);
        ocs_strings_add(folders, environment);
    }
    ocs_strings_add_all(reading->places, folders);
}

static char *find_tree(const OcsReading *reading, const char *file)
{
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *parent = g_path_get_dirname(folder);
    const OcsUser *user = reading->collector->user;
    if (matches("^(bin|lib)(32|64)?$", ocs_base_name(folder)))
        return ocs_os_is_common_ground(parent, user) ? NULL : g_steal_pointer(&parent);
    return ocs_os_is_common_ground(folder, user) ? NULL : g_steal_pointer(&folder);
}

/* Such a launcher works out its folders in ways that only its makers' documents tell. */
static void add_known_program(OcsReading *reading, const OcsKnownProgram *program, const char *launcher)
{
    g_autofree char *home = g_canonicalize_filename("../..", launcher);
    for (guint i = program->variables->len; i-- > 0;) {
        const char *value = g_getenv(program->variables->pdata[i]);
        if (value && *value)
            ocs_take(&home, g_canonicalize_filename(value, NULL));
    }
    g_ptr_array_add(reading->places, g_build_filename(home, program->libraries, NULL));
    ocs_set(&reading->tree, home);
}

static gboolean follow(OcsReading *reading, const char *path, gboolean named);

static void follow_script(OcsReading *reading, const char *path, const char *text, gboolean only_settings)
{
    g_autoptr(OcsScript) script = ocs_script_parse(text, path, *path != '/' && !g_str_has_prefix(text, "#!"));
    reading->names_vendors |= script->names_vendors;
    ocs_strings_add_all(reading->library_folders, script->library_folders);
    if (only_settings)
        return;
    if (script->sandboxed)
        ocs_os_read_sandbox(script->sandboxed, reading->facts->system, reading->collector->user, reading->app->sandbox);
    ocs_strings_add_all(reading->places, script->java_folders);
    OCS_EACH (const char, command, script->commands) {
        char *program = g_find_program_in_path(command);
        if (program)
            g_ptr_array_add(script->paths, program);
    }
    OCS_EACH (const char, word, script->paths) {
        /* Merely looking at a share would sign the user in to its host. */
        if ((ocs_os_is_local(word) || g_ascii_strncasecmp(word, path, 3) == 0 || *word == '/') &&
            g_file_test(word, G_FILE_TEST_IS_REGULAR))
            follow(reading, word, FALSE);
    }
}

/* The text of a shortcut or a script, or NULL. */
static char *read_launcher(const char *path)
{
    g_autoptr(GBytes) bytes = ocs_file_map(path);
    if (bytes && (ocs_bytes_begin(bytes, "#!") || matches("\\.(sh|bat|cmd|py)$", path)))
        return g_bytes_get_size(bytes) <= SCRIPT_LIMIT ? ocs_text_decode(bytes, NULL) : g_strdup("");
    return ocs_os_read_shortcut(path);
}

static void follow_python_script(OcsReading *reading, const char *path, const char *text)
{
    g_autofree char *interpreter = ocs_first_match(text, "\\A#! *(/\\S*/python\\S*)");
    if (!*interpreter)
        ocs_take(&interpreter, g_find_program_in_path(*path == '/' ? "python3" : "python"));
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    ocs_reading_add_caller(reading, path, ocs_find_mentions(bytes), OCS_HOST_PYTHON);
    if (*interpreter)
        add_python(reading, interpreter);
}

static void follow_folder(OcsReading *reading, const char *folder)
{
    ocs_strings_add(reading->places, folder);
    ocs_set(&reading->tree, folder);
    g_autofree char *programs = g_build_filename(folder, "bin", NULL);
    g_autoptr(GPtrArray) paths = ocs_folder_list(folder);
    g_ptr_array_extend_and_steal(paths, ocs_folder_list(programs));
    guint count = 0;
    OCS_EACH (const char, path, paths) {
        g_autofree char *text = count < MAX_LAUNCHERS ? read_launcher(path) : NULL;
        if (text && !matches("\\A#!.*python", text)) {
            follow_script(reading, path, text, TRUE);
            count++;
        }
    }
}

static void follow_launcher(OcsReading *reading, const char *path, const char *text)
{
    if (ocs_strings_contain(reading->app->trail, path) || reading->app->trail->len >= MAX_LAUNCHERS)
        return;
    ocs_strings_add(reading->app->trail, path);
    if (matches("\\A#!.*python", text) || g_str_has_suffix(path, ".py"))
        follow_python_script(reading, path, text);
    else
        follow_script(reading, path, text, FALSE);
}

/* FALSE for a file that is nothing that could be started or loaded. */
static gboolean follow(OcsReading *reading, const char *path, gboolean named)
{
    g_autofree char *real = ocs_real_path(path);
    if (!real || ocs_os_read_sandbox(path, reading->facts->system, reading->collector->user, reading->app->sandbox))
        return real != NULL;
    const OcsKnownProgram *known = ocs_knowledge_find_launcher(ocs_base_name(path));
    g_autofree char *text = read_launcher(real);
    g_autoptr(GBytes) bytes = ocs_file_map(real);
    const gboolean is_binary =
        bytes && (ocs_bytes_begin(bytes, ocs_os_image_magic()) || ocs_bytes_begin(bytes, "PK\3\4"));
    if (g_file_test(real, G_FILE_TEST_IS_DIR)) {
        follow_folder(reading, real);
        return TRUE;
    }
    if (known && (text || is_binary))
        add_known_program(reading, known, real);
    else if (text)
        follow_launcher(reading, real, text);
    else if (is_binary && matches("^python[0-9.]*w?(\\.exe)?$", ocs_base_name(path)))
        add_python(reading, path);
    else if (is_binary && !named && matches("^javaw?(\\.exe)?$", ocs_base_name(path)))
        ocs_set(&reading->hosts[OCS_HOST_JAVA], real);
    else if (is_binary)
        ocs_strings_add(named ? reading->named : reading->places, real);
    else
        return FALSE;
    if (!*reading->tree && !matches("^(python|javaw?(\\.exe)?$)|\\.(lnk|desktop|py)$", ocs_base_name(real)))
        ocs_take(&reading->tree, find_tree(reading, real));
    return TRUE;
}

static void find_hosts(OcsReading *reading, const char *path)
{
    g_autofree char *environment = *reading->hosts[OCS_HOST_PYTHON] ? NULL : find_environment(path);
    if (environment)
        adopt_python(reading, environment);
    if (*reading->hosts[OCS_HOST_JAVA])
        return;
    /* A program's own Java comes first. */
    static const char *const own[] = {"jre/bin/java", "jre/bin/java.exe", "runtime/bin/java", "runtime/bin/java.exe",
                                      NULL};
    const char *home = g_getenv("JAVA_HOME");
    g_autofree char *java = *reading->tree ? find_below(reading->tree, own) : NULL;
    if (!java && home && g_path_is_absolute(home))
        java = find_below(home, (const char *const[]){"bin/java", "bin/java.exe", NULL});
    if (!java)
        java = g_find_program_in_path("java");
    ocs_take(&reading->hosts[OCS_HOST_JAVA], java ? ocs_real_path(java) : NULL);
}

static gboolean refuse(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) start = ocs_file_read(path, 0, &cause);
    g_autoptr(GBytes) bytes = ocs_file_map(path);
    if (cause && cause->domain == G_FILE_ERROR)
        return ocs_fail(error, OCS_ERROR_INPUT, "%s", cause->message);
    if (bytes && (ocs_bytes_begin(bytes, "MZ") || ocs_bytes_begin(bytes, "\177ELF")))
        return ocs_fail(error, OCS_ERROR_INPUT, _("%s is made for another operating system."), path);
    return ocs_fail(error, OCS_ERROR_INPUT,
                    _("%s is no program, library, JAR, script or shortcut, or it is empty or damaged."), path);
}

gboolean ocs_reading_locate(OcsReading *reading, const char *name, GError **error)
{
    g_autofree char *command =
        g_file_test(name, G_FILE_TEST_EXISTS) || strpbrk(name, "/\\") ? NULL : g_find_program_in_path(name);
    g_autofree char *path = g_canonicalize_filename(command ? command : name, NULL);
    const gboolean exists = *name && g_file_test(path, G_FILE_TEST_EXISTS);
    ocs_set(&reading->app->path, exists ? path : name);
    if (!exists && ocs_os_read_sandbox(name, reading->facts->system, reading->collector->user, reading->app->sandbox))
        return TRUE;
    if (!exists || !follow(reading, path, TRUE))
        return refuse(exists ? path : name, error);
    find_hosts(reading, path);
    return TRUE;
}
