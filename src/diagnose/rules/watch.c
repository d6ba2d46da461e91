/* What a watched command met, beside what a plain process gets. */
#include "diagnose/rules.h"
#include "formats/image.h"
#include "model/knowledge.h"
#include <glib/gi18n.h>

#define MISSES_SHOWN 8

static const char *name_of(const OcsWatch *watch)
{
    return ocs_base_name(watch->programs->len ? watch->programs->pdata[0] : watch->command);
}

/* "libLLVM" for libLLVM.so.22.1 and for libLLVM-15.so.1. */
static char *stem_of(const char *path)
{
    return ocs_first_match(ocs_base_name(path), "(?i)^(.*?)(?:-[0-9][0-9.]*)?\\.(?:so|dll)");
}

static gboolean got_another(const OcsWatch *watch, const OcsLoad *miss)
{
    g_autofree char *stem = stem_of(miss->name);
    OCS_EACH (const OcsLoad, load, watch->loads) {
        g_autofree char *its_stem = *load->path ? stem_of(load->name) : NULL;
        if (its_stem && g_ascii_strcasecmp(*stem ? stem : miss->name, its_stem) == 0)
            return TRUE;
    }
    return FALSE;
}

static guint cite_misses(const OcsWatch *watch, OcsFinding *finding)
{
    guint count = 0;
    for (guint i = watch->loads->len; i-- > 0 && count < MISSES_SHOWN;) {
        const OcsLoad *load = watch->loads->pdata[i];
        if (*load->path || got_another(watch, load))
            continue;
        ocs_strings_add_printf(finding->evidence, _("%s looked in vain for %s"), load->wanted_by, load->name);
        count++;
    }
    return count;
}

/* A launcher's own settings. TRUE where there are any. */
static gboolean cite_variables(const OcsFacts *facts, OcsFinding *finding)
{
    gboolean differs = FALSE;
    OCS_EACH (const OcsVariable, variable, facts->watch->variables) {
        const OcsVariable *plain = ocs_facts_find_variable(facts, variable->name);
        if (plain && plain->present && g_str_equal(plain->value, variable->value))
            continue;
        ocs_strings_add_printf(finding->evidence, _("It ran with %s=%s, which other programs do not get"),
                               variable->name, variable->value);
        differs = TRUE;
    }
    return differs;
}

static void cite_load(OcsFinding *finding, const OcsLoad *load)
{
    ocs_strings_add_printf(finding->evidence, _("%s loads %s"), *load->wanted_by ? load->wanted_by : "?", load->path);
}

static gboolean report_clash(OcsDiagnosis *diagnosis, const OcsWatch *watch)
{
    const char *place = watch->crash_places->len ? watch->crash_places->pdata[0] : "";
    g_autofree char *stem = stem_of(place);
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    OCS_EACH (OcsLoad, load, watch->loads) {
        g_autofree char *its_stem = stem_of(load->path);
        if (*stem && g_str_equal(stem, its_stem) && !ocs_is_loader_name(ocs_base_name(load->path)))
            g_ptr_array_add(copies, load);
    }
    if (copies->len < 2)
        return FALSE;
    OcsFinding *finding = ocs_find(diagnosis, OCS_FINDING_WATCH_LIBRARY_CLASH, OCS_PROBLEM,
                                   _("%s crashed in %s, of which it had loaded two versions"), name_of(watch), stem);
    ocs_set(&finding->consequence, _("Programs that load only one of them work."));
    OCS_EACH (const OcsLoad, copy, copies)
        cite_load(finding, copy);
    ocs_finding_remedy(
        finding, _("Install builds of those files that use the same version, as one distribution's own packages do."));
    return TRUE;
}

static void report_crash(OcsDiagnosis *diagnosis, const OcsWatch *watch)
{
    const char *place = watch->crash_places->len ? watch->crash_places->pdata[0] : watch->command;
    OcsFinding *finding =
        ocs_find(diagnosis, OCS_FINDING_WATCH_CRASHED, OCS_PROBLEM, _("%s crashed (%s)"), name_of(watch), watch->crash);
    OCS_EACH (const char, file, watch->crash_places)
        ocs_strings_add_printf(finding->evidence, file_index ? _("called from %s") : _("It was in %s"), file);
    if (*watch->crash_call)
        ocs_strings_add_printf(finding->evidence, _("The call under way was %s"), watch->crash_call);
    cite_misses(watch, finding);
    gboolean in_own_loader = FALSE;
    OCS_EACH (const OcsOwnLoader, loader, diagnosis->facts->app->loaders) {
        if (!ocs_facts_same_path(diagnosis->facts, loader->path, place))
            continue;
        in_own_loader = TRUE;
        ocs_set(&finding->consequence, _("That is the program's own loader, which comes before the system's."));
        ocs_finding_remedy(finding, _("Rename %s."), loader->path);
    }
    if (!in_own_loader)
        ocs_finding_remedy(finding, _("Update %s, or send its makers this report."), place);
}

static const OcsDevice *find_device(const OcsProbe *probe, const OcsCall *call, gboolean of_any_type)
{
    OCS_EACH (const OcsDevice, device, probe->devices) {
        const gboolean fits = of_any_type || !*call->type || g_str_equal(call->type, "any") ||
                              g_str_equal(call->type, device->type == OCS_DEVICE_GPU   ? "gpu"
                                                      : device->type == OCS_DEVICE_CPU ? "cpu"
                                                                                       : "other");
        if (fits && device->test == OCS_TEST_PASSED)
            return device;
    }
    return NULL;
}

static gboolean is_empty(const OcsProbe *probe, const OcsPlatform *platform)
{
    OCS_EACH (const OcsDevice, device, probe->devices) {
        if (g_str_equal(device->platform, platform->name))
            return FALSE;
    }
    return TRUE;
}

/* It never came to the device's platform, or had the device and stopped all the same. */
static gboolean gave_up_early(const OcsFacts *facts, const OcsCall *call, const OcsDevice *device)
{
    gboolean was_asked = FALSE;
    OCS_EACH (const OcsCall, request, facts->watch->requests)
        was_asked |= g_str_equal(request->platform, device->platform);
    return *call->platform && ocs_strings_contain(facts->watch->platforms, device->platform) &&
           (!was_asked || facts->watch->devices->len);
}

static void blame_other_platforms(const OcsDiagnosis *diagnosis, OcsFinding *finding, const OcsDevice *device)
{
    const OcsFacts *facts = diagnosis->facts;
    ocs_take(
        &finding->consequence,
        g_strdup_printf(_("It gave up at a platform without such a device, though %s has one."), device->platform));
    gboolean has_empty = FALSE;
    OCS_EACH (const OcsPlatform, platform, facts->probe->platforms) {
        const OcsRuntime *runtime =
            is_empty(facts->probe, platform) ? ocs_facts_find_runtime(facts, platform->library) : NULL;
        const OcsRegistration *registration = runtime ? ocs_facts_find_registration(facts, runtime) : NULL;
        if (registration)
            ocs_finding_cite_registration(diagnosis, finding, registration);
        has_empty |= registration != NULL;
    }
    if (has_empty)
        ocs_finding_remedy(
            finding,
            _("To switch off the platforms that have no device, run “opencl-setup fix --only platform-empty”."));
    else
        ocs_finding_remedy(finding, _("Choose the platform %s in the program's own settings."), device->platform);
}

static void report_search(OcsDiagnosis *diagnosis, const OcsWatch *watch, const OcsCall *call)
{
    const OcsFacts *facts = diagnosis->facts;
    const OcsDevice *fitting = find_device(facts->probe, call, FALSE);
    const OcsDevice *other = find_device(facts->probe, call, TRUE);
    g_autofree char *failure = ocs_call_describe(call);
    OcsFinding *finding = ocs_find(diagnosis, OCS_FINDING_WATCH_NO_DEVICE, OCS_PROBLEM,
                                   g_str_equal(call->type, "gpu") ? _("%s asked for a GPU, and got none")
                                                                  : _("%s asked for a device, and got none"),
                                   name_of(watch));
    ocs_strings_add(finding->evidence, failure);
    if (fitting && gave_up_early(facts, call, fitting)) {
        blame_other_platforms(diagnosis, finding, fitting);
    } else if (fitting) {
        ocs_take(&finding->consequence, g_strdup_printf(_("Other programs get %s."), fitting->name));
        OCS_EACH (const char, loader, watch->loaders)
            ocs_strings_add_printf(finding->evidence, _("Its loader is %s"), loader);
        const gboolean differs = cite_variables(facts, finding);
        if (cite_misses(watch, finding) || differs)
            ocs_finding_remedy(finding, _("Correct the launcher's variables, or supply what was looked for in vain."));
        else
            ocs_finding_remedy(
                finding, _("Its loader does not find the runtime. Ask the program's makers which one it should use."));
    } else if (other) {
        ocs_take(&finding->consequence,
                 g_strdup_printf(_("This computer offers %s, which is not of that type."), other->name));
        ocs_finding_remedy(finding, _("See whether the program has a setting for the type of device."));
    }
}

static void report_failure(OcsDiagnosis *diagnosis, const OcsWatch *watch, const OcsCall *call)
{
    const gboolean is_build = ocs_text_matches(call->function, "^cl(Build|Compile|Link)Program");
    const OcsMessage *known = ocs_knowledge_find_error(call->code);
    g_autofree char *failure = ocs_call_describe(call);
    OcsFinding *finding = is_build ? ocs_find(diagnosis, OCS_FINDING_WATCH_BUILD_FAILED, OCS_PROBLEM,
                                              _("A kernel of %s did not build"), name_of(watch))
                                   : ocs_find(diagnosis, OCS_FINDING_WATCH_CALL_FAILED, OCS_PROBLEM,
                                              _("A call of %s to OpenCL failed"), name_of(watch));
    ocs_set(&finding->consequence, known ? ocs_catalog_text(known->meaning) : "");
    ocs_strings_add(finding->evidence, failure);
    if (*call->log)
        ocs_strings_add(finding->evidence, call->log);
    cite_variables(diagnosis->facts, finding);
    cite_misses(watch, finding);
    if (ocs_probe_count_passed(diagnosis->facts->probe))
        ocs_finding_remedy(finding, _("Our own kernel builds and runs here. Send the program's makers this report."));
}

static void report_not_reached(OcsDiagnosis *diagnosis, const OcsWatch *watch)
{
    const gboolean reached = ocs_watch_reached_opencl(watch);
    OcsFinding *finding = ocs_find(diagnosis, OCS_FINDING_WATCH_NOT_REACHED, OCS_PROBLEM,
                                   reached              ? _("%s ended with an error before any kernel")
                                   : watch->unseen->len ? _("%s was not seen to use OpenCL")
                                                        : _("%s never reached OpenCL"),
                                   name_of(watch));
    finding->unchecked = watch->unseen->len > 0;
    if (watch->status)
        ocs_strings_add_printf(finding->evidence,
                               watch->status > 255 ? _("exception 0x%08lX") : _("it ended the program with status %lu"),
                               (gulong)watch->status);
    if (!cite_misses(watch, finding) && !finding->unchecked)
        ocs_set(&finding->consequence,
                reached ? _("No call to OpenCL failed.")
                        : _("It may have a switch for OpenCL, or use it only for some of its work."));
    ocs_finding_remedy(finding, _("Read what the program printed, and look for OpenCL in its settings."));
}

static void report_unseen(OcsDiagnosis *diagnosis, const OcsWatch *watch)
{
    OcsFinding *finding =
        ocs_find(diagnosis, OCS_FINDING_WATCH_UNSEEN, OCS_NOTE, _("Some of what it did could not be seen"));
    OCS_EACH (const char, program, watch->unseen)
        ocs_strings_add_printf(finding->evidence, _("%s is static, privileged, 32-bit or a sandbox"), program);
    if (watch->runtimes->len && !watch->sees_calls)
        ocs_strings_add(finding->evidence, _("It loaded a runtime, but its calls were hidden"));
    if (watch->left_running)
        ocs_strings_add(finding->evidence, _("Something that it started is still running"));
}

void ocs_check_watch(OcsDiagnosis *diagnosis)
{
    const OcsWatch *watch = diagnosis->facts->watch;
    const OcsCall *fault = ocs_watch_find_fault(watch);
    if (!*watch->command)
        return;
    if (*watch->crash) {
        if (!report_clash(diagnosis, watch))
            report_crash(diagnosis, watch);
    } else if (fault && !ocs_call_is_search(fault)) {
        report_failure(diagnosis, watch, fault);
    } else if (!ocs_watch_was_served(watch) && !ocs_diagnosis_has_problem(diagnosis)) {
        if (fault)
            report_search(diagnosis, watch, fault);
        else
            report_not_reached(diagnosis, watch);
    }
    if (watch->unseen->len || watch->left_running || (watch->runtimes->len && !watch->sees_calls))
        report_unseen(diagnosis, watch);
}
