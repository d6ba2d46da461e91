#include "programs/watch.h"
#include "base/text.h"
#include "engine/engine.h"
#include "model/known-program.h"
#include "os/images.h"

static gboolean has_loaded(const OcsWatch *watch, const OcsProgram *program)
{
    OCS_EACH (const OcsLoad, load, watch->loads) {
        g_autofree char *real = *load->path ? ocs_real_path(load->path) : NULL;
        if (real && ocs_strings_contain(program->parts, real))
            return TRUE;
    }
    return FALSE;
}

/* An environment holds many packages that this run never imported, and a launcher may start something else. */
static void keep_to_what_ran(const OcsFacts *facts)
{
    for (guint i = facts->programs->len; i-- > 0;) {
        const OcsProgram *program = facts->programs->pdata[i];
        if (*program->service->unit || (*ocs_known_program(program->id)->module && !has_loaded(facts->watch, program)))
            g_ptr_array_remove_index(facts->programs, i);
    }
    if (ocs_watch_reached_opencl(facts->watch))
        g_ptr_array_set_size(facts->app->parts, 0);
}

/* A Python's environment is told by the path that it was started under. */
static const char *choose_program(const OcsWatch *watch)
{
    const char *user = watch->programs->len ? watch->programs->pdata[0] : NULL;
    return !user || ocs_text_matches(ocs_base_name(user), "^(python|java)") ? watch->command : user;
}

OcsReport *ocs_engine_watch(const OcsEngine *engine, char *const *command, GError **error)
{
    OcsEngine afterwards = *engine;
    OcsCollector collector = ocs_engine_collector(engine);
    g_autoptr(OcsWatch) watch = ocs_watch_run(&collector, command, error);
    if (!watch)
        return NULL;
    /* Ctrl+C was meant for the command. */
    OcsProgress progress = *engine->progress;
    progress.cancelled = FALSE;
    afterwards.progress = collector.progress =
        ocs_progress_is_cancelled(engine->progress) ? &progress : engine->progress;
    afterwards.survey = FALSE;
    /* A command that was served needs no cause, and no second's wait for one. */
    const gboolean was_served = ocs_watch_was_served(watch);
    g_autoptr(OcsReading) reading = was_served ? NULL : ocs_app_locate(&collector, choose_program(watch), NULL);
    g_autoptr(OcsFacts) facts = was_served ? ocs_facts_new() : ocs_engine_collect(&afterwards, reading, error);
    if (!facts)
        return NULL;
    if (was_served)
        ocs_os_read_system(facts->system);
    ocs_record_unref(facts->watch);
    facts->watch = ocs_record_ref(watch);
    keep_to_what_ran(facts);
    return ocs_diagnose(facts, engine->catalog, engine->ignored);
}
