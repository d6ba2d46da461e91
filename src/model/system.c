#include "model/system.h"
#include "base/text.h"

const char *const ocs_os_names[] = {"linux", "windows", NULL};

static const char *const flavour_names[] = {"unknown", "closed", "open", NULL};
static const char *const modules_names[] = {"unknown", "load", "refused", NULL};

OCS_DEFINE_RECORD(OcsSystem, ocs_system, OCS_ENUM(OcsSystem, os, ocs_os_names), OCS_STRING(OcsSystem, name),
                  OCS_STRINGS(OcsSystem, distributions), OCS_STRING(OcsSystem, release),
                  OCS_STRING(OcsSystem, architecture), OCS_STRING(OcsSystem, glibc),
                  OCS_STRING(OcsSystem, package_manager), OCS_BOOLEAN(OcsSystem, package_lists_missing),
                  OCS_STRING(OcsSystem, package_failure), OCS_BOOLEAN(OcsSystem, read_only),
                  OCS_STRING(OcsSystem, container), OCS_BOOLEAN(OcsSystem, wsl), OCS_BOOLEAN(OcsSystem, wsl_cuda),
                  OCS_BOOLEAN(OcsSystem, laptop), OCS_BOOLEAN(OcsSystem, elevated), OCS_STRING(OcsSystem, user),
                  OCS_STRING(OcsSystem, nvidia_module), OCS_BOOLEAN(OcsSystem, nvidia_uvm_loaded),
                  OCS_BOOLEAN(OcsSystem, nvidia_modprobe), OCS_STRING(OcsSystem, codename),
                  OCS_ENUM(OcsSystem, modules, modules_names), OCS_STRINGS(OcsSystem, installed),
                  OCS_BOOLEAN(OcsSystem, wsl_intel), OCS_ENUM(OcsSystem, nvidia_flavour, flavour_names),
                  OCS_BOOLEAN(OcsSystem, cannot_elevate));

gboolean ocs_is_device_group(const char *group)
{
    return g_str_equal(group, "render") || g_str_equal(group, "video");
}

gboolean ocs_system_is(const OcsSystem *system, const char *distribution)
{
    return ocs_strings_contain(system->distributions, distribution);
}
