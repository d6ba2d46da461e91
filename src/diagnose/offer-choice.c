/* The best of several options. */
#include "diagnose/offer.h"

#include "base/text.h"

static OcsOffer *offer_new(const OcsDiagnosis *diagnosis, const OcsOption *option, const OcsProduct *product,
                           GPtrArray *obstacles)
{
    OcsOffer *offer = g_new0(OcsOffer, 1);
    *offer = (OcsOffer){OCS_OFFER_UNFIT,
                        option,
                        product,
                        ocs_strings_new(),
                        product && product->driver,
                        "",
                        g_ptr_array_ref(obstacles),
                        {.facts = ocs_record_ref(diagnosis->facts), .catalog = diagnosis->catalog}};
    return offer;
}

void ocs_offer_free(OcsOffer *offer)
{
    g_ptr_array_unref(offer->packages);
    g_ptr_array_unref(offer->obstacles);
    ocs_record_unref((OcsFacts *)offer->machine.facts);
    g_free(offer);
}

/* The same runtime from another source may be there already, and must not be replaced by an older one. */
static OcsOffer *find_installed_twin(const OcsOffer *ready, const OcsChoice *choice, const OcsGpu *gpu)
{
    OCS_EACH (const OcsOption, option, choice->options) {
        g_autoptr(GPtrArray) obstacles = ocs_strings_new();
        g_autoptr(OcsOffer) offer = offer_new(
            &ready->machine, option, ocs_catalog_find_product(ready->machine.catalog, option->product), obstacles);
        if (!g_str_equal(offer->product->runtime, ready->product->runtime))
            continue;
        offer->state = ocs_offer_weigh(offer, gpu);
        if (offer->state == OCS_OFFER_INSTALLED)
            return g_steal_pointer(&offer);
    }
    return NULL;
}

static OcsOffer *choose(const OcsDiagnosis *diagnosis, const OcsChoice *choice, const OcsGpu *gpu,
                        const GPtrArray *only)
{
    g_autoptr(GPtrArray) obstacles = ocs_strings_new();
    g_autoptr(OcsOffer) best = NULL;
    for (guint i = 0; choice && i < choice->options->len && (!best || best->state <= OCS_OFFER_BY_HAND); i++) {
        const OcsOption *option = choice->options->pdata[i];
        if (only && !ocs_strings_contain(only, option->product))
            continue;
        g_autoptr(OcsOffer) offer =
            offer_new(diagnosis, option, ocs_catalog_find_product(diagnosis->catalog, option->product), obstacles);
        offer->state = ocs_offer_weigh(offer, gpu);
        /* A few steps by hand to a proven runtime beat one click to an experimental one. */
        const gboolean outranked = best && best->state == OCS_OFFER_BY_HAND && offer->product->experimental;
        if (!best || (offer->state > best->state && !outranked)) {
            g_clear_pointer(&best, ocs_offer_free);
            best = g_steal_pointer(&offer);
        }
    }
    OcsOffer *twin = best && best->state == OCS_OFFER_READY && gpu ? find_installed_twin(best, choice, gpu) : NULL;
    if (twin)
        return twin;
    return best ? g_steal_pointer(&best) : offer_new(diagnosis, NULL, NULL, obstacles);
}

OcsOffer *ocs_offer_best(const OcsDiagnosis *diagnosis, const OcsChoice *choice, const OcsGpu *gpu)
{
    /* Someone who brings files has no network, so those beat any repository. */
    g_autoptr(OcsOffer) best = choose(diagnosis, choice, gpu, NULL);
    g_autoptr(OcsOffer) supplied = choose(diagnosis, choice, gpu, diagnosis->facts->supplied);
    return supplied->state == OCS_OFFER_READY && best->state != OCS_OFFER_INSTALLED ? g_steal_pointer(&supplied)
                                                                                    : g_steal_pointer(&best);
}

OcsOffer *ocs_offer_for(const OcsDiagnosis *diagnosis, const char *purpose)
{
    return ocs_offer_best(diagnosis, ocs_catalog_choose(diagnosis->catalog, diagnosis->facts->system->os, purpose),
                          NULL);
}

OcsOffer *ocs_offer_for_library(const OcsDiagnosis *diagnosis, const char *name, gint64 bits)
{
    const gint64 kind = bits == 32 && ocs_facts_bits(diagnosis->facts) != 32 ? 32 : 64;
    return ocs_offer_best(
        diagnosis, ocs_catalog_choose_for_bits(diagnosis->catalog, diagnosis->facts->system->os, name, kind), NULL);
}

OcsOffer *ocs_offer_for_gpu(const OcsDiagnosis *diagnosis, const OcsGpu *gpu)
{
    return ocs_offer_best(diagnosis, ocs_catalog_choose_for_gpu(diagnosis->catalog, diagnosis->facts->system->os, gpu),
                          gpu);
}

OcsOffer *ocs_offer_after(const OcsOffer *installed, const OcsChoice *choice, const OcsGpu *gpu)
{
    g_autoptr(GPtrArray) others = ocs_strings_new();
    OCS_EACH (const OcsOption, option, choice->options) {
        const OcsProduct *product = ocs_catalog_find_product(installed->machine.catalog, option->product);
        if (!g_str_equal(product->runtime, installed->product->runtime) && !product->driver && !product->experimental)
            ocs_strings_add(others, product->id);
    }
    return choose(&installed->machine, choice, gpu, others);
}
