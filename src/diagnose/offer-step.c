/* An offer in words, and as a step. */
#include "diagnose/offer.h"

#include <glib/gi18n.h>

static char *describe(const OcsOffer *offer)
{
    const OcsProduct *product = offer->product;
    g_autofree char *packages = ocs_strings_join(offer->packages, ", ");
    GString *title = g_string_new(product->name);
    if (*product->download->version)
        g_string_append_printf(title, " %s", product->download->version);
    else if (*packages)
        g_string_append_printf(title, " (%s)", packages);
    if (product->experimental)
        g_string_append(title, _(", which is experimental"));
    return g_string_free(title, FALSE);
}

static void describe_download(OcsStep *step, const OcsDownload *download)
{
    const OcsFile *first = download->files->pdata[0];
    g_autofree char *host = NULL;
    g_uri_split(first->url, G_URI_FLAGS_NONE, NULL, NULL, &host, NULL, NULL, NULL, NULL, NULL);
    step->download_bytes = ocs_download_size(download);
    g_autofree char *size = g_format_size((guint64)step->download_bytes);
    if (step->download_bytes)
        ocs_strings_add_printf(step->details, _("Downloads %s from %s"), size, host ? host : first->url);
    else
        ocs_strings_add_printf(step->details, _("Downloads from %s"), host ? host : first->url);
    if (download->format == OCS_FORMAT_INSTALLER)
        step->undo = OCS_UNDO_BY_HAND;
    else if (download->format != OCS_FORMAT_DEBS)
        step->undo = OCS_UNDO_EXACT;
}

static void propose_install(const OcsOffer *offer, OcsFinding *finding, const char *title)
{
    const OcsProduct *product = offer->product;
    const gboolean downloads = product->download->format != OCS_FORMAT_NONE;
    OcsStep *step =
        ocs_propose(finding, downloads ? OCS_STEP_INSTALL_DOWNLOAD : OCS_STEP_INSTALL_PACKAGES, _("Install %s"), title);
    step->undo = OCS_UNDO_BEST_EFFORT;
    step->driver = offer->driver;
    ocs_set(&step->product, product->id);
    ocs_set(&step->page, product->page);
    ocs_strings_add_all(step->packages, offer->packages);
    if (downloads)
        describe_download(step, product->download);
    else
        ocs_strings_add(step->details, _("From your distribution's repositories"));
    ocs_strings_add_printf(step->details, _("Licence: %s"), product->license);
}

void ocs_offer_propose(const OcsOffer *offer, OcsFinding *finding)
{
    if (!offer->product)
        return;
    g_autofree char *title = describe(offer);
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
        propose_install(offer, finding, title);
    else if (offer->state == OCS_OFFER_UNKNOWN)
        ocs_propose(finding, OCS_STEP_REFRESH_PACKAGES, _("Fetch the package lists"))->undo = OCS_UNDO_BEST_EFFORT;
    else if (offer->state == OCS_OFFER_BY_HAND)
        ocs_finding_remedy(finding, "%s", ocs_catalog_text(offer->steps));
    else
        ocs_finding_remedy(finding,
                           _("No version that fits is on offer for this system; a newer release may have one."));
}
