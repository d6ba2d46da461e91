/* Building the starter with one compiler, and running it. */
#include "os/sdk.h"
#include "sdk/parts.h"

#include <glib/gi18n.h>

/* Seconds. A runtime's first compile can take long on a slow machine. */
#define DEADLINE 120

static GPtrArray *build_arguments(const OcsCompiler *compiler, const char *stem, const char *program)
{
    GPtrArray *words = ocs_strings_new();
    ocs_words_append(words, compiler->arguments);
    ocs_words_append(words, compiler->compile_flags);
    ocs_strings_add_printf(words, "%s.c", stem);
    if (compiler->kind == OCS_COMPILER_VISUAL_STUDIO) {
        ocs_strings_add_printf(words, "/Fo%s.obj", stem);
        ocs_strings_add_printf(words, "/Fe%s", program);
        ocs_strings_add(words, "/link");
    } else {
        g_ptr_array_extend_and_steal(words, ocs_words("-o", program, NULL));
    }
    ocs_words_append(words, compiler->link_flags);
    return words;
}

/* What the user would type. */
static char *describe_command(const OcsCompiler *compiler, const char *folder, const char *program)
{
    g_autoptr(GPtrArray) arguments = build_arguments(compiler, "starter", program);
    g_autofree char *rest = ocs_strings_join(arguments, " ");
    g_autofree char *start = ocs_os_quote(*compiler->prepare ? compiler->prepare : compiler->path);
    g_autofree char *approach = ocs_os_approach(folder, *compiler->prepare ? NULL : compiler->path);
    if (*compiler->prepare)
        return g_strdup_printf("%s%s %s && cl %s", approach, start, ocs_visual_studio_target(compiler), rest);
    return g_strconcat(approach, start, " ", rest, NULL);
}

void ocs_project_build(const OcsProject *project, OcsCompiler *compiler)
{
    const OcsEngine *engine = project->engine;
    g_autofree char *name = ocs_compiler_describe(compiler);
    g_autofree char *activity = g_strdup_printf(_("Building the starter with %s"), name);
    ocs_progress_activity(engine->progress, activity);

    /* Relative paths, since Cygwin reads full ones its own way and MinGW loses letters outside the code page. */
    const char *file = compiler->abi == OCS_ABI_LINUX ? "starter" : "starter.exe";
    g_autofree char *stem = g_build_filename(ocs_base_name(project->scratch), "starter", NULL);
    g_autofree char *output = g_build_filename(ocs_base_name(project->scratch), file, NULL);
    g_autoptr(GPtrArray) arguments = build_arguments(compiler, stem, output);
    g_auto(GStrv) environment =
        *compiler->prepare ? ocs_visual_studio_environment(engine, compiler) : ocs_tool_environment(compiler->path);
    const OcsToolbox toolbox = {engine, project->sdk->folder, environment, DEADLINE};
    ocs_take(&compiler->command, describe_command(compiler, project->sdk->folder, file));
    compiler->result = OCS_STARTER_BUILD_FAILED;
    if (!ocs_tool_run(&toolbox, compiler->path, arguments, &compiler->output))
        return;

    compiler->result = OCS_STARTER_LINKED;
    if ((compiler->abi == OCS_ABI_LINUX) != (ocs_os_kind() == OCS_OS_LINUX))
        return;
    g_autofree char *program = g_build_filename(project->scratch, file, NULL);
    g_autoptr(GPtrArray) nothing = ocs_strings_new();
    const gboolean passed = ocs_tool_run(&toolbox, program, nothing, &compiler->output);
    compiler->result = passed ? OCS_STARTER_PASSED : OCS_STARTER_RUN_FAILED;
}
