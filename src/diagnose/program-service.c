/* A service has its own account, groups and environment. What the user gets says nothing of it. */
#include "diagnose/program-rules.h"
#include <glib/gi18n.h>

static const OcsDevice *find_twin(const OcsProbe *probe, const OcsDevice *device)
{
    OCS_EACH (const OcsDevice, other, probe->devices) {
        if (g_str_equal(other->name, device->name) && g_str_equal(other->platform, device->platform))
            return other;
    }
    return NULL;
}

static gboolean is_needed(const OcsNode *node, const OcsDevice *device)
{
    return g_str_equal(node->gpu, device->gpu) &&
           !(node->optional && ocs_text_matches(device->platform, "rusticl|clover"));
}

static gboolean is_denied(const OcsService *service, const OcsDevice *device)
{
    OCS_EACH (const OcsNode, node, service->denied) {
        if (is_needed(node, device))
            return TRUE;
    }
    return FALSE;
}

static void report_denied(OcsDiagnosis *diagnosis, const OcsProgram *program, const OcsDevice *device)
{
    const OcsService *service = program->service;
    OcsFinding *finding =
        ocs_find(diagnosis, OCS_FINDING_SERVICE_PERMISSION, OCS_PROBLEM, _("%s runs as %s, who may not use the GPU"),
                 ocs_program_name(program), service->account);
    ocs_set(&finding->consequence, _("Your own programs get the GPU, and this service does not."));
    ocs_strings_add(finding->evidence, service->file);
    g_autoptr(GPtrArray) groups = ocs_strings_new();
    OCS_EACH (const OcsNode, node, service->denied) {
        if (!is_needed(node, device))
            continue;
        if (*node->group)
            ocs_strings_add_printf(finding->evidence, _("%s is not in the group %s, which owns %s"), service->account,
                                   node->group, node->path);
        else
            ocs_strings_add(finding->evidence, node->path);
        if (ocs_is_device_group(node->group))
            ocs_strings_add(groups, node->group);
    }
    OCS_EACH (const char, group, groups)
        ocs_propose(diagnosis, finding, &ocs_action_join_group,
                    &(OcsTerms){.target = group, .value = service->account, .product = service->unit});
    if (groups->len == 0)
        ocs_finding_remedy(finding, _("Give the account %s the right to read and write those files."),
                           service->account);
}

static void report_environment(OcsDiagnosis *diagnosis, const OcsProgram *program, const OcsDevice *device)
{
    const OcsService *service = program->service;
    OcsFinding *finding =
        ocs_find(diagnosis, OCS_FINDING_SERVICE_ENVIRONMENT, OCS_PROBLEM, _("The service %s does not get %s"),
                 service->unit, device ? device->name : "OpenCL");
    ocs_set(&finding->consequence, _("A service gets none of your variables, and only what its unit allows."));
    ocs_strings_add(finding->evidence, service->file);
    OCS_EACH (const OcsVariable, variable, service->variables)
        ocs_finding_cite_setting_of(diagnosis, finding, variable);
    ocs_finding_cite_probe(finding, service->probe);
    if (service->hides_devices) {
        ocs_finding_remedy(
            finding,
            _("Its unit says PrivateDevices=yes, which hides every GPU. Take that out with “systemctl edit %s”."),
            service->unit);
        return;
    }
    OCS_EACH (const OcsVariable, variable, service->wanted)
        ocs_propose(
            diagnosis, finding, &ocs_action_set_service_variable,
            &(OcsTerms){.target = variable->name, .value = ocs_variable_value(variable), .product = service->unit});
    if (service->wanted->len == 0)
        ocs_finding_remedy(finding,
                           _("Compare the unit's variables with your own, and check that %s can read the runtime."),
                           service->account);
}

void ocs_check_service(OcsDiagnosis *diagnosis, const OcsProgram *program, GPtrArray *devices)
{
    const OcsService *service = program->service;
    const OcsProbe *plain = diagnosis->facts->probe;
    gboolean has_gpu = FALSE;
    OCS_EACH (OcsDevice, device, service->probe->devices) {
        const OcsDevice *twin = find_twin(plain, device);
        const gboolean is_closed =
            device->type == OCS_DEVICE_GPU &&
            (service->hides_devices || (!service->probed_as_account && twin && is_denied(service, twin)));
        if (is_closed || (twin && twin->test != OCS_TEST_PASSED))
            continue;
        g_ptr_array_add(devices, device);
        has_gpu |= device->type == OCS_DEVICE_GPU;
    }
    const OcsDevice *missed = NULL;
    OCS_EACH (const OcsDevice, device, plain->devices) {
        if (device->test == OCS_TEST_PASSED && !has_gpu &&
            (device->type == OCS_DEVICE_GPU || (!missed && devices->len == 0)))
            missed = device;
    }
    if (missed && is_denied(service, missed))
        report_denied(diagnosis, program, missed);
    else if (missed || (!has_gpu && service->wanted->len))
        report_environment(diagnosis, program, missed);
}

void ocs_check_service_restart(OcsDiagnosis *diagnosis, const OcsProgram *program)
{
    const OcsService *service = program->service;
    if (!service->started || (!service->lacks_new_group && service->started >= service->repaired))
        return;
    OcsFinding *finding = ocs_find(diagnosis, OCS_FINDING_SERVICE_RESTART, OCS_PROBLEM,
                                   _("%s has been running since before the repair"), service->unit);
    ocs_set(&finding->consequence, _("It looks for devices, and takes up its groups, only when it starts."));
    ocs_strings_add(finding->evidence, service->file);
    if (service->restartable)
        ocs_propose(diagnosis, finding, &ocs_action_restart_service, &(OcsTerms){.target = service->unit});
    else
        ocs_finding_remedy(finding, _("Stop it, and start it again."));
}
