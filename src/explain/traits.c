#include "base/text.h"
#include "explain/explain.h"

#include <string.h>

static void add_if(GPtrArray *traits, const char *trait, gboolean holds)
{
    if (holds)
        ocs_strings_add(traits, trait);
}

static gboolean first_platform_hides_gpu(const OcsProbe *probe)
{
    const OcsPlatform *first = probe->platforms->len ? probe->platforms->pdata[0] : NULL;
    OCS_EACH (const OcsDevice, device, probe->devices) {
        if (first && device->type == OCS_DEVICE_GPU && g_str_equal(device->platform, first->name))
            return FALSE;
    }
    return ocs_probe_passed_on_gpu(probe);
}

GPtrArray *ocs_facts_traits(const OcsFacts *facts)
{
    GPtrArray *traits = ocs_strings_new();
    ocs_strings_add(traits, ocs_os_names[facts->system->os]);
    add_if(traits, "wsl", facts->system->wsl);
    add_if(traits, "works", ocs_probe_count_passed(facts->probe) > 0);
    add_if(traits, "missing", ocs_facts_lack_device(facts));
    add_if(traits, "several-platforms", facts->probe->platforms->len > 1 || facts->runtimes->len > 1);
    add_if(traits, "cpu-first", first_platform_hides_gpu(facts->probe));
    OCS_EACH (const OcsGpu, gpu, facts->gpus) {
        if (ocs_gpu_is_console(gpu) || ocs_gpu_is_reserved(gpu))
            continue;
        ocs_strings_add(traits, "has-gpu");
        add_if(traits, "amd", gpu->vendor_id == OCS_VENDOR_AMD);
        add_if(traits, "intel", gpu->vendor_id == OCS_VENDOR_INTEL);
        add_if(traits, "nvidia", gpu->vendor_id == OCS_VENDOR_NVIDIA);
        add_if(traits, "driverless", !ocs_gpu_has_vendor_driver(gpu));
    }
    OCS_EACH (const OcsDevice, device, facts->probe->devices)
        add_if(traits, "clover", g_str_equal(device->platform, "Clover"));
    OCS_EACH (const OcsPlatform, platform, facts->probe->platforms) {
        add_if(traits, "rusticl", g_str_equal(platform->name, "rusticl"));
        add_if(traits, "pocl", g_str_equal(platform->name, "Portable Computing Language"));
    }
    add_if(traits, "no-unversioned-loader", facts->lacks_unversioned_loader);
    return traits;
}
