/* An offer in words, and as a step. */
#include "diagnose/offer.h"

#include <glib/gi18n.h>

void ocs_offer_propose(const OcsOffer *offer, OcsFinding *finding)
{
    if (!offer->product)
        return;
    g_autofree char *title = ocs_product_title(offer->product, offer->packages);
    const OcsDiagnosis *diagnosis = &offer->machine;
    const OcsTerms terms = {.product = offer->product->id, .packages = offer->packages, .driver = offer->driver};
    ocs_strings_add_all(finding->evidence, offer->obstacles);
    ocs_strings_add_all(finding->packages, offer->packages);
    ocs_set(&finding->link, offer->product->page);
    if (offer->state == OCS_OFFER_INSTALLED) {
        ocs_strings_add_printf(finding->evidence, _("%s is installed"), title);
        return;
    }
    ocs_finding_remedy(finding, _("Install %s."), title);
    ocs_finding_remedy(finding, "%s", ocs_catalog_text(offer->option->reason));
    if (offer->state == OCS_OFFER_READY)
        ocs_propose(diagnosis, finding,
                    offer->product->download->format == OCS_FORMAT_NONE ? &ocs_action_install_packages
                                                                        : &ocs_action_install_download,
                    &terms);
    else if (offer->state == OCS_OFFER_UNKNOWN)
        ocs_propose(diagnosis, finding, &ocs_action_refresh_packages, &(OcsTerms){0});
    else if (offer->state == OCS_OFFER_BY_HAND)
        ocs_finding_remedy(finding, "%s", ocs_catalog_text(offer->steps));
    else
        ocs_finding_remedy(finding,
                           _("No version that fits is on offer for this system; a newer release may have one."));
}
