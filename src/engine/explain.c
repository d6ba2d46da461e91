#include "base/error.h"
#include "engine/engine.h"
#include "os/paths.h"
#include "programs/app.h"

#include <glib/gi18n.h>
#include <string.h>

static OcsReading *locate(const OcsCollector *collector, const char *name)
{
    return name && *name ? ocs_app_locate(collector, name, NULL) : NULL;
}

/* A path in the message says most, then the variable that names the program's folder, then its command. */
static OcsReading *find_program(const OcsCollector *collector, const OcsRecognition *recognition)
{
    const OcsKnownProgram *program = recognition->program;
    OcsReading *found =
        recognition->path && ocs_os_is_local(recognition->path) ? locate(collector, recognition->path) : NULL;
    for (guint i = 0; !found && program && i < program->variables->len; i++)
        found = locate(collector, g_getenv(program->variables->pdata[i]));
    for (guint i = 0; !found && program && i < program->commands->len; i++) {
        g_autofree char *path = g_find_program_in_path(program->commands->pdata[i]);
        const char *name = path ? path : program->commands->pdata[i];
        if (path || !g_file_test(name, G_FILE_TEST_EXISTS))
            found = locate(collector, name);
    }
    return found;
}

static OcsReport *check_for(const OcsEngine *engine, const OcsRecognition *recognition, GError **error)
{
    if (engine->app)
        return ocs_engine_check(engine, error);
    const OcsCollector collector = ocs_engine_collector(engine);
    g_autoptr(OcsReading) program = find_program(&collector, recognition);
    return ocs_engine_check_with(engine, program, error);
}

OcsExplanation *ocs_engine_explain(const OcsEngine *engine, const char *text, const char *saved_report,
                                   GPtrArray *(*check_compilers)(const OcsEngine *engine), GError **error)
{
    if (!text[strspn(text, " \t\r\n")]) {
        ocs_fail(error, OCS_ERROR_INPUT, _("There is no message to explain."));
        return NULL;
    }
    g_autoptr(OcsRecognition) recognition = ocs_recognize(text);

    g_autoptr(OcsReport) report =
        saved_report ? ocs_engine_replay(engine, saved_report, error) : check_for(engine, recognition, error);
    if (!report)
        return NULL;
    g_autoptr(GPtrArray) development =
        !saved_report && ocs_recognition_is_of_compiler(recognition) ? check_compilers(engine) : ocs_records_new();
    return ocs_explain(recognition, report, development);
}
