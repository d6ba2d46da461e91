#include "programs/service.h"

#include "base/files.h"
#include "base/text.h"
#include "collect/batch.h"
#include "os/services.h"

char **ocs_service_environment(const OcsService *service)
{
    char **environment = g_environ_setenv(g_new0(char *, 1), "PATH",
                                          "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", TRUE);
    OCS_EACH (const OcsVariable, variable, service->variables)
        environment = g_environ_setenv(environment, variable->name, variable->value, TRUE);
    return environment;
}

/* It only lists, and keeps the runtimes' caches out of the account's home. */
static OcsQuestion *ask(OcsBatch *batch, OcsProbe *answer, const OcsService *service, const OcsFacts *facts,
                        const char *cache)
{
    OcsQuestion *question = ocs_batch_add(batch, answer, ocs_facts_bits(facts));
    ocs_question_add_option(question, "--loader", ocs_os_loader_name());
    ocs_question_add_option(question, "--device", G_STRINGIFY(PROBE_MAX_DEVICES));
    g_strfreev(question->environment);
    question->environment = g_environ_setenv(ocs_service_environment(service), "XDG_CACHE_HOME", cache, TRUE);
    question->patient = TRUE;
    return question;
}

static gboolean try_variables(OcsBatch *batch, const OcsService *service, const OcsFacts *facts, const char *cache,
                              GError **error)
{
    static const char *const enabling[] = {OCS_SERVICE_VARIABLES};
    OCS_EACH (const OcsVariable, variable, facts->variables) {
        if (ocs_name_index(enabling, variable->name) < 0)
            continue;
        g_autoptr(OcsProbe) with = ocs_probe_new();
        OcsQuestion *question = ask(batch, with, service, facts, cache);
        question->environment =
            g_environ_setenv(question->environment, variable->name, ocs_variable_value(variable), TRUE);
        if (!ocs_batch_run(batch, error))
            return FALSE;
        if (with->devices->len > service->probe->devices->len)
            g_ptr_array_add(service->wanted, ocs_record_ref(variable));
    }
    return TRUE;
}

gboolean ocs_service_probe(OcsService *service, const OcsFacts *facts, const OcsCollector *collector, GError **error)
{
    g_autoptr(OcsUser) account = ocs_os_read_service(service, facts);
    /* It would only wait for the same runtime again. */
    if (ocs_probe_went_down(facts->probe))
        return TRUE;
    OcsCollector as_service = *collector;
    as_service.user = account ? account : collector->user;
    service->probed_as_account = account != NULL;
    ocs_os_act_as(as_service.user);
    g_autofree char *cache = g_dir_make_tmp("opencl-setup-XXXXXX", NULL);
    ocs_os_act_as(NULL);
    if (!cache)
        return TRUE;
    g_autoptr(OcsBatch) batch = ocs_batch_new(&as_service);
    ask(batch, service->probe, service, facts, cache);
    const gboolean ran = ocs_batch_run(batch, error) && try_variables(batch, service, facts, cache, error);
    ocs_os_act_as(as_service.user);
    ocs_folder_remove(cache, NULL);
    ocs_os_act_as(NULL);
    return ran;
}
