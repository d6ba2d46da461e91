#include "engine/engine.h"

#include "base/document.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "engine/downloads.h"
#include "os/paths.h"
#include "packages/packages.h"
#include "programs/app.h"
#include "report/markdown.h"
#include "report/redact.h"

#include <glib/gi18n.h>

#define SETTINGS_LIMIT ((gsize)1 << 20)
/* Each may cost a probe. */
#define MAX_REGISTRATIONS 256

static gboolean read_settings(const OcsEngine *engine, OcsScope scope, GError **error)
{
    g_autofree char *folder = ocs_os_settings_folder(scope, engine->user);
    g_autofree char *path = g_build_filename(folder, "settings.ini", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    /* It can hide problems from every user. */
    if (scope == OCS_SCOPE_SYSTEM && !ocs_os_check_admin_only(path, OCS_GUARD_FILE, error))
        return FALSE;
    g_autofree char *text = ocs_file_read_text(path, SETTINGS_LIMIT, error);
    g_autoptr(GKeyFile) settings = g_key_file_new();
    g_autoptr(GError) cause = NULL;
    if (!text)
        return FALSE;
    if (!g_key_file_load_from_data(settings, text, (gsize)-1, G_KEY_FILE_NONE, &cause))
        return ocs_fail(error, OCS_ERROR_INPUT, "%s: %s", path, cause->message);

    g_autofree char *list = g_key_file_get_value(settings, "check", "ignore", NULL);
    g_auto(GStrv) ignored = g_strsplit_set(list ? list : "", ";,", -1);
    for (guint i = 0; ignored[i]; i++) {
        if (*g_strstrip(ignored[i]))
            ocs_strings_add(engine->ignored, ignored[i]);
    }
    return TRUE;
}

OcsEngine *ocs_engine_new(const char *user, const OcsProgress *progress, GError **error)
{
    g_autoptr(OcsEngine) engine = g_new0(OcsEngine, 1);
    engine->ignored = ocs_strings_new();
    engine->progress = progress;
    engine->user = ocs_os_find_user(user, error);
    engine->catalog = engine->user ? ocs_os_load_catalog(error) : NULL;
    if (!engine->catalog || !read_settings(engine, OCS_SCOPE_SYSTEM, error) ||
        !read_settings(engine, OCS_SCOPE_USER, error))
        return NULL;
    return g_steal_pointer(&engine);
}

void ocs_engine_free(OcsEngine *engine)
{
    g_clear_pointer(&engine->catalog, ocs_record_unref);
    g_clear_pointer(&engine->user, ocs_user_free);
    g_ptr_array_unref(engine->ignored);
    g_free(engine);
}

/* A journal that cannot be read is for `history` and `undo` to report; it must not stop a check. */
static void read_journal(const OcsEngine *engine, OcsFacts *facts)
{
    g_autoptr(GPtrArray) runs = ocs_engine_history(engine, NULL);
    g_autofree char *boot = ocs_os_boot_id();
    for (guint i = 0; runs && i < runs->len; i++) {
        const OcsRun *run = runs->pdata[i];
        if (run->status == OCS_RUN_UNFINISHED)
            ocs_set(&facts->unfinished_run, run->id);
        facts->restart_pending |= ocs_run_can_be_undone(run) && *boot && g_str_equal(run->restart_since, boot);
    }
}

/* What packages bring along is known only once they are chosen. */
static void measure_packages(const OcsReport *report)
{
    OCS_EACH (const OcsFinding, finding, report->findings) {
        OCS_EACH (OcsStep, step, finding->steps) {
            if (step->kind != OCS_STEP_INSTALL_PACKAGES ||
                !(step->download_bytes = ocs_packages_measure(step->packages)))
                continue;
            g_autofree char *size = g_format_size((guint64)step->download_bytes);
            ocs_take((char **)&step->details->pdata[0],
                     g_strdup_printf(_("Downloads %s from your distribution's repositories"), size));
        }
    }
}

OcsCollector ocs_engine_collector(const OcsEngine *engine)
{
    return (OcsCollector){engine->catalog, engine->user, engine->progress, engine->depth};
}

OcsReport *ocs_engine_check_with(const OcsEngine *engine, OcsReading *program, GError **error)
{
    const OcsCollector collector = ocs_engine_collector(engine);
    const char *place = NULL;
    if (ocs_os_count_registrations(&place) > MAX_REGISTRATIONS) {
        ocs_fail(error, OCS_ERROR_INPUT,
                 _("%s has more than %d entries, where a computer has a handful. Move out what does not belong there."),
                 place, MAX_REGISTRATIONS);
        return NULL;
    }

    g_autoptr(OcsFacts) facts = ocs_collect(&collector, error);
    if (!facts || (program && !ocs_app_read(program, facts, error)))
        return NULL;
    read_journal(engine, facts);
    ocs_engine_list_supplied(engine, facts->supplied);
    OcsReport *report = ocs_diagnose(facts, engine->catalog, engine->ignored);
    measure_packages(report);
    return report;
}

OcsReport *ocs_engine_check(const OcsEngine *engine, GError **error)
{
    const OcsCollector collector = ocs_engine_collector(engine);
    g_autoptr(OcsReading) program = engine->app ? ocs_app_locate(&collector, engine->app, error) : NULL;
    return engine->app && !program ? NULL : ocs_engine_check_with(engine, program, error);
}

OcsReport *ocs_engine_check_device(const OcsEngine *engine, gint64 device, GError **error)
{
    const OcsCollector collector = ocs_engine_collector(engine);
    g_autoptr(OcsFacts) facts = ocs_collect_device(&collector, device, error);
    return facts ? ocs_diagnose(facts, engine->catalog, engine->ignored) : NULL;
}

OcsReport *ocs_engine_replay(const OcsEngine *engine, const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = ocs_input_read_text(path, OCS_DOCUMENT_LIMIT, &cause);
    g_autoptr(OcsFacts) facts = text ? ocs_facts_from_report(text, &cause) : NULL;
    if (facts)
        return ocs_diagnose(facts, engine->catalog, engine->ignored);
    ocs_fail(error, OCS_ERROR_INPUT, "%s%s%s", text ? path : "", text ? ": " : "", cause->message);
    return NULL;
}

OcsReport *ocs_engine_anonymize(const OcsEngine *engine, const OcsReport *report)
{
    g_autoptr(OcsFacts) facts = ocs_facts_redact(report->facts, engine->user->home, g_get_host_name());
    return ocs_diagnose(facts, engine->catalog, engine->ignored);
}
