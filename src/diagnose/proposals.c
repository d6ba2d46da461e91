/* The steps that several rules propose. */
#include "diagnose/rules.h"

#include <glib/gi18n.h>
#include <string.h>

OcsStep *ocs_propose(OcsFinding *finding, OcsStepKind kind, const char *summary, ...)
{
    OcsStep *step = ocs_step_new();
    g_ptr_array_add(finding->steps, step);
    step->kind = kind;
    va_list values;
    va_start(values, summary);
    ocs_take(&step->summary, g_strdup_vprintf(summary, values));
    va_end(values);
    if (!*finding->remedy)
        ocs_finding_remedy(finding, _("%s."), step->summary);
    return step;
}

static gboolean is_taken(const OcsDiagnosis *diagnosis, const char *name)
{
    OCS_EACH (const OcsRegistration, registration, diagnosis->facts->registrations) {
        if (registration->source == OCS_SOURCE_VENDORS && g_str_equal(ocs_base_name(registration->location), name))
            return TRUE;
    }
    OCS_EACH (const OcsFinding, finding, diagnosis->findings) {
        OCS_EACH (const OcsStep, step, finding->steps) {
            if (g_str_equal(step->target, name))
                return TRUE;
        }
    }
    return FALSE;
}

static char *new_icd_name(const OcsDiagnosis *diagnosis, const OcsRuntime *runtime)
{
    const OcsKnownRuntime *known = ocs_catalog_recognize(diagnosis->catalog, runtime->path);
    const char *file = ocs_base_name(runtime->path);
    g_autofree char *stem = known ? g_strdup(known->id) : g_strndup(file, strcspn(file, "."));
    char *name = g_strconcat(stem, ".icd", NULL);
    for (int copy = 2; is_taken(diagnosis, name); copy++)
        ocs_take(&name, g_strdup_printf("%s-%d.icd", stem, copy));
    return name;
}

static void propose_icd_file(const OcsDiagnosis *diagnosis, OcsFinding *finding, const OcsRuntime *runtime,
                             const OcsRegistration *replaced)
{
    const gboolean same = replaced && g_str_equal(replaced->runtime, runtime->path);
    const char *library = same ? replaced->library : runtime->name;
    g_autofree char *name = replaced ? g_strdup(ocs_base_name(replaced->location)) : new_icd_name(diagnosis, runtime);
    OcsStep *step =
        ocs_propose(finding, OCS_STEP_REGISTER, replaced ? _("Rewrite %s/%s to name %s") : _("Write %s/%s to name %s"),
                    OCS_VENDORS_FOLDER, name, library);
    ocs_set(&step->target, name);
    ocs_set(&step->value, library);
}

static void propose_registry_value(const OcsDiagnosis *diagnosis, OcsFinding *finding, const OcsRuntime *runtime,
                                   const OcsRegistration *replaced)
{
    /* A step cannot name the key's default value as the one to replace. */
    if (replaced && !*replaced->entry)
        ocs_propose_disable(diagnosis, finding, replaced);
    OcsStep *step = ocs_propose(finding, OCS_STEP_REGISTER, _("Register %s for %d-bit programs"), runtime->path,
                                (int)runtime->bits);
    if (replaced && *replaced->entry)
        ocs_strings_add_printf(step->details, "- %s", replaced->entry);
    ocs_strings_add_printf(step->details, _("+ %s = 0 (REG_DWORD), in %s"), runtime->name, "HKLM\\" OCS_VENDORS_KEY);
    ocs_set(&step->target, replaced ? replaced->entry : "");
    ocs_set(&step->value, runtime->name);
    step->bits = runtime->bits;
}

void ocs_propose_register(const OcsDiagnosis *diagnosis, OcsFinding *finding, const OcsRuntime *runtime,
                          const OcsRegistration *replaced)
{
    if (!runtime->admin_only)
        ocs_finding_remedy(finding,
                           _("Others than administrators can replace %s, and every user's programs would run it. "
                             "Install the runtime in a system folder, then check again."),
                           runtime->path);
    else if (!*runtime->name)
        ocs_finding_remedy(finding, _("Install it in a folder whose name has plain letters only, then check again."));
    else if (diagnosis->facts->system->os == OCS_OS_LINUX)
        propose_icd_file(diagnosis, finding, runtime, replaced);
    else
        propose_registry_value(diagnosis, finding, runtime, replaced);
    ocs_promise(diagnosis, runtime);
}

void ocs_propose_disable(const OcsDiagnosis *diagnosis, OcsFinding *finding, const OcsRegistration *registration)
{
    const gboolean in_registry = diagnosis->facts->system->os == OCS_OS_WINDOWS;
    if (registration->source == OCS_SOURCE_VARIABLE) {
        ocs_finding_remedy(finding, _("Take %s out of %s where that is set."), registration->entry,
                           registration->location);
    } else if (registration->source == OCS_SOURCE_ADAPTER) {
        ocs_finding_remedy(finding, _("It belongs to the graphics driver, and has no safe switch. In Device Manager, "
                                      "open Display adapters, right-click the adapter and choose Update driver, or "
                                      "Properties, Driver, Roll Back Driver. Then restart."));
    } else if (registration->source == OCS_SOURCE_PACKAGE) {
        ocs_finding_remedy(finding, _("Update the Compatibility Pack in the Microsoft Store (Library, Get updates). If "
                                      "that does not help, remove it: Settings, Apps, Installed apps, “OpenCL, OpenGL "
                                      "and Vulkan Compatibility Pack”, Uninstall."));
    } else if (in_registry && !*registration->entry) {
        ocs_propose(finding, OCS_STEP_DISABLE, _("Clear the default value of %s"), registration->location)->bits =
            registration->bits;
    } else {
        OcsStep *step = ocs_propose(finding, OCS_STEP_DISABLE, _("Switch off %s"),
                                    in_registry ? registration->entry : registration->location);
        ocs_set(&step->target, in_registry ? registration->entry : ocs_base_name(registration->location));
        step->bits = in_registry ? registration->bits : 0;
        if (in_registry)
            ocs_strings_add_printf(step->details, _("Its value in %s becomes 1"), registration->location);
        else
            ocs_strings_add_printf(step->details, _("It is renamed to end in %s"), OCS_DISABLED_SUFFIX);
    }
}

void ocs_propose_reinstall(OcsFinding *finding, const char *package)
{
    OcsStep *step = ocs_propose(finding, OCS_STEP_REINSTALL_PACKAGES, _("Reinstall the package %s"), package);
    step->undo = OCS_UNDO_BEST_EFFORT;
    ocs_strings_add(step->packages, package);
    ocs_strings_add(finding->packages, package);
}

gboolean ocs_propose_restoring(OcsFinding *finding, const OcsRuntime *runtime)
{
    g_autoptr(GPtrArray) packages = ocs_strings_new();
    OCS_EACH (const OcsLoss, loss, runtime->losses) {
        ocs_strings_add_printf(finding->evidence, _("%s, of the package %s, is gone or damaged"), loss->path,
                               loss->package);
        ocs_strings_add(packages, loss->package);
    }
    OCS_EACH (const OcsNeed, need, runtime->needs) {
        if (*need->package)
            ocs_strings_add(packages, need->package);
    }
    OCS_EACH (const char, package, packages)
        ocs_propose_reinstall(finding, package);
    return packages->len > 0;
}
