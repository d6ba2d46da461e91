#include "base/error.h"
#include "engine/engine.h"
#include "os/paths.h"
#include "programs/app.h"

#include <glib/gi18n.h>
#include <string.h>

static gboolean can_check(const OcsEngine *engine, const char *name)
{
    return name && *name &&
           ocs_app_check_name(&(OcsCollector){engine->catalog, engine->user, engine->progress, engine->depth}, name,
                              NULL);
}

/* A path in the message says most, then the variable that names the program's folder, then its command. */
static char *find_program(const OcsEngine *engine, const OcsRecognition *recognition)
{
    const OcsKnownProgram *program = recognition->program;
    if (recognition->path && ocs_os_is_local(recognition->path) && can_check(engine, recognition->path))
        return g_strdup(recognition->path);
    for (guint i = 0; program && i < program->variables->len; i++) {
        if (can_check(engine, g_getenv(program->variables->pdata[i])))
            return g_strdup(g_getenv(program->variables->pdata[i]));
    }
    for (guint i = 0; program && i < program->commands->len; i++) {
        g_autofree char *path = g_find_program_in_path(program->commands->pdata[i]);
        const char *name = path ? path : program->commands->pdata[i];
        if ((path || !g_file_test(name, G_FILE_TEST_EXISTS)) && can_check(engine, name))
            return g_strdup(name);
    }
    return NULL;
}

OcsExplanation *ocs_engine_explain(const OcsEngine *engine, const char *text, const char *saved_report,
                                   GPtrArray *(*check_compilers)(const OcsEngine *engine), GError **error)
{
    if (!text[strspn(text, " \t\r\n")]) {
        ocs_fail(error, OCS_ERROR_INPUT, _("There is no message to explain."));
        return NULL;
    }
    g_autoptr(OcsRecognition) recognition = ocs_recognize(text);
    g_autofree char *found = engine->app || saved_report ? NULL : find_program(engine, recognition);
    OcsEngine with_program = *engine;
    with_program.app = found ? found : engine->app;
    g_autoptr(OcsReport) report =
        saved_report ? ocs_engine_replay(engine, saved_report, error) : ocs_engine_check(&with_program, error);
    if (!report)
        return NULL;
    g_autoptr(GPtrArray) development =
        !saved_report && ocs_recognition_is_of_compiler(recognition) ? check_compilers(engine) : ocs_records_new();
    return ocs_explain(recognition, report, development);
}
