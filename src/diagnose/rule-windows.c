/* What only Windows has: two word sizes side by side, copies of OpenCL.dll on PATH, and the Compatibility Pack. */
#include "diagnose/offer.h"

#include <glib/gi18n.h>

static void check_copies(OcsDiagnosis *diagnosis, const OcsLoader *used)
{
    OcsFinding *finding = NULL;
    OCS_EACH (const OcsLoader, other, diagnosis->facts->loaders) {
        if (other == used || other->bits != used->bits || other->foreign)
            continue;
        if (!finding) {
            finding = ocs_find(diagnosis, "loader-copies", OCS_NOTE,
                               _("%d-bit programs do not get the other copies of OpenCL.dll"), (int)used->bits);
            ocs_set(&finding->consequence, _("Windows looks beside the program, then in its system folder, and in PATH "
                                             "last. Letter case never matters: opencl.dll is the same name."));
            ocs_strings_add_printf(finding->evidence, _("Programs get %s"), used->path);
        }
        ocs_strings_add_printf(finding->evidence, "%s %s (%s, OpenCL %s)", other->path, other->version,
                               other->architecture, other->api);
    }
}

static void report_outside_system(OcsDiagnosis *diagnosis, const OcsLoader *used)
{
    OcsFinding *finding = ocs_find(diagnosis, "loader-outside-system", OCS_WARNING, _("OpenCL.dll is not in System32"));
    ocs_set(&finding->consequence, _("Python, services and programs with another PATH do not find it."));
    ocs_strings_add_printf(finding->evidence, _("Programs get %s"), used->path);
    g_autoptr(OcsOffer) offer = ocs_offer_for(diagnosis, "loader");
    ocs_offer_propose(offer, finding);
}

void ocs_check_windows_loaders(OcsDiagnosis *diagnosis)
{
    const OcsFacts *facts = diagnosis->facts;
    if (facts->system->os != OCS_OS_WINDOWS)
        return;
    gboolean system_has_one = FALSE;
    OCS_EACH (const OcsLoader, loader, facts->loaders)
        system_has_one |= loader->system && loader->bits == 64;
    OCS_EACH (const OcsLoader, loader, facts->loaders) {
        if (loader->in_use && loader->bits == 64 && !system_has_one)
            report_outside_system(diagnosis, loader);
        if (loader->in_use)
            check_copies(diagnosis, loader);
    }
    if (ocs_facts_find_loader(facts, 32) || ocs_probe_count_passed(ocs_promised(diagnosis, 32)) == 0)
        return;
    OcsFinding *finding =
        ocs_find(diagnosis, "loader-missing-32", OCS_WARNING, _("32-bit programs have no OpenCL.dll"));
    ocs_set(&finding->consequence, _("They cannot start, although a runtime for them is registered."));
    ocs_strings_add(finding->evidence, _("SysWOW64 has no OpenCL.dll"));
    ocs_finding_remedy(finding, _("Reinstall the graphics driver, which brings it."));
}

static void report_only_mapped(OcsDiagnosis *diagnosis, const OcsGpu *gpu)
{
    g_autoptr(OcsOffer) offer =
        ocs_offer_best(diagnosis, ocs_catalog_choose_for_gpu(diagnosis->catalog, OCS_OS_WINDOWS, gpu), gpu);
    if (!offer->driver)
        return;
    OcsFinding *finding = ocs_find_on_gpu(diagnosis, gpu, "gpu-only-mapped", OCS_WARNING,
                                          _("%s works only through Microsoft's Compatibility Pack"), gpu->name);
    ocs_set(&finding->consequence, _("Programs get a basic OpenCL 1.2, not the maker's own runtime."));
    ocs_offer_propose(offer, finding);
}

static void report_also_mapped(OcsDiagnosis *diagnosis, const OcsGpu *gpu)
{
    OcsFinding *finding = ocs_find_on_gpu(diagnosis, gpu, "compatibility-pack-duplicate", OCS_NOTE,
                                          _("Microsoft's Compatibility Pack lists %s a second time"), gpu->name);
    ocs_set(&finding->consequence, _("A few programs pick the platform OpenCLOn12, and crash."));
    ocs_finding_remedy(finding, _("If one does, choose the other platform in its settings."));
    OCS_EACH (const OcsRegistration, registration, diagnosis->facts->registrations) {
        if (registration->source == OCS_SOURCE_PACKAGE && registration->bits == 64) {
            ocs_finding_cite_registration(diagnosis, finding, registration);
            ocs_propose_disable(diagnosis, finding, registration);
        }
    }
}

void ocs_check_mapping_layer(OcsDiagnosis *diagnosis)
{
    const OcsFacts *facts = diagnosis->facts;
    OCS_EACH (const OcsDevice, device, facts->probe->devices) {
        OCS_EACH (const OcsGpu, gpu, facts->gpus) {
            if (!ocs_device_is_mapped(device) || device->test != OCS_TEST_PASSED ||
                !g_str_equal(device->gpu, gpu->address))
                continue;
            if (ocs_device_is_mapped(ocs_probe_find_gpu(facts->probe, gpu->address)))
                report_only_mapped(diagnosis, gpu);
            else
                report_also_mapped(diagnosis, gpu);
        }
    }
}
