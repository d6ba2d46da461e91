/* Import libraries for OpenCL.dll. A 32-bit program asks for clFinish@4, by the size of the arguments, while the DLL
 * exports clFinish, and the library has to join the two. */
#include "generated/OpenCL.def.h"
#include "sdk/parts.h"

#include <glib/gi18n.h>

#define DEADLINE 120

static char *plain_exports(void)
{
    g_autoptr(GRegex) sizes = g_regex_new("@\\d+", 0, 0, NULL);
    return g_regex_replace_literal(sizes, OpenCL_def, -1, 0, "", 0, NULL);
}

static char *find_dlltool(const OcsCompiler *compiler)
{
    g_autofree char *folder = g_path_get_dirname(compiler->path);
    g_autofree char *prefixed = g_strdup_printf("%s/%s-w64-mingw32-dlltool", folder, compiler->architecture);
    g_autofree char *plain = g_build_filename(folder, "dlltool", NULL);
    char *found = g_find_program_in_path(prefixed);
    return found ? found : g_find_program_in_path(plain);
}

static gboolean run_dlltool(const OcsProject *project, OcsCompiler *compiler, const char *library)
{
    const gboolean narrow = compiler->bits == 32;
    g_autofree char *dlltool = find_dlltool(compiler);
    if (!dlltool) {
        ocs_take(&compiler->output, g_strdup_printf(_("%s finds no %s"), compiler->path, "dlltool"));
        return FALSE;
    }
    g_auto(GStrv) environment = ocs_tool_environment(compiler->path);
    g_autoptr(GPtrArray) arguments = ocs_words("-k", "-m", narrow ? "i386" : "i386:x86-64", "-f",
                                               narrow ? "--32" : "--64", "-d", "OpenCL.def", "-l", library, NULL);
    return ocs_tool_run(&(OcsToolbox){project->engine, project->scratch, environment, DEADLINE}, dlltool, arguments,
                        &compiler->output);
}

/* Microsoft's tools join the names only when they link a DLL, so they are given one of empty functions. */
static char *empty_functions(void)
{
    GString *source = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(OpenCL_def, "\n", -1);
    for (guint i = 0; lines[i]; i++) {
        g_auto(GStrv) parts = g_strsplit(lines[i], "@", 2);
        if (g_strv_length(parts) != 2)
            continue;
        const int count = (int)g_ascii_strtoll(parts[1], NULL, 10) / 4;
        g_string_append_printf(source, "void __stdcall %s(%s", parts[0], count ? "int a0" : "void");
        for (int argument = 1; argument < count; argument++)
            g_string_append_printf(source, ", int a%d", argument);
        g_string_append(source, ") {}\n");
    }
    return g_string_free(source, FALSE);
}

static gboolean link_empty_dll(const OcsProject *project, OcsCompiler *compiler)
{
    g_auto(GStrv) environment = ocs_visual_studio_environment(project->engine, compiler);
    g_autoptr(GPtrArray) arguments = ocs_words("/LD", "OpenCL.c", "/link", "/DEF:OpenCL.def", NULL);
    return ocs_tool_run(&(OcsToolbox){project->engine, project->scratch, environment, DEADLINE}, compiler->path,
                        arguments, &compiler->output);
}

gboolean ocs_project_add_import_library(const OcsProject *project, OcsCompiler *compiler, GError **error)
{
    const gboolean microsoft = compiler->kind == OCS_COMPILER_VISUAL_STUDIO;
    const char *library = microsoft ? "OpenCL.lib" : "libOpenCL.dll.a";
    g_autofree char *exports = microsoft || compiler->bits == 64 ? plain_exports() : g_strdup(OpenCL_def);
    g_autofree char *source = microsoft ? empty_functions() : NULL;
    if (!ocs_project_write_scratch(project, "OpenCL.def", exports, error) ||
        (source && !ocs_project_write_scratch(project, "OpenCL.c", source, error)))
        return FALSE;
    if (!(microsoft ? link_empty_dll(project, compiler) : run_dlltool(project, compiler, library))) {
        compiler->result = OCS_STARTER_BUILD_FAILED;
        return TRUE;
    }
    g_autofree char *made = g_build_filename(project->scratch, library, NULL);
    return ocs_project_add_copy(project, made, ocs_sdk_library_folder(compiler), error);
}
