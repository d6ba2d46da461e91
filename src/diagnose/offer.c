#include "diagnose/offer.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
    const OcsDiagnosis *diagnosis;
    const OcsSystem *system;
    const OcsGpu *gpu;
    OcsOffer *offer;
} Case;

static OcsOfferState G_GNUC_PRINTF(3, 4) turn_down(const Case *weighed, OcsOfferState state, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *reason = g_strdup_vprintf(format, values);
    va_end(values);
    ocs_strings_add_printf(weighed->offer->obstacles, "%s: %s", weighed->offer->product->name, reason);
    return state;
}

static char *branch_of(const char *version)
{
    const char *colon = strchr(version, ':');
    version = colon ? colon + 1 : version;
    return g_strndup(version, strspn(version, "0123456789"));
}

static gboolean follows_nvidia_module(const Case *weighed)
{
    return g_str_equal(weighed->offer->product->kernel_driver, "nvidia") && *weighed->system->nvidia_module;
}

/* Why that version will not do, or NULL. */
static char *object_to_version(const Case *weighed, const char *name, const char *version)
{
    const OcsOption *option = weighed->offer->option;
    g_autofree char *branch = branch_of(version);
    g_autofree char *loaded = branch_of(weighed->system->nvidia_module);
    if (*option->min_version && ocs_version_compare(version, option->min_version) < 0)
        return g_strdup_printf(_("%s is at %s, and this GPU needs %s or newer"), name, version, option->min_version);
    if (*option->below_version && ocs_version_compare(version, option->below_version) >= 0)
        return g_strdup_printf(_("%s is at %s, and dropped this GPU with %s"), name, version, option->below_version);
    if (follows_nvidia_module(weighed) && !g_str_equal(branch, loaded))
        return g_strdup_printf(_("%s is at %s, and the loaded driver is of branch %s"), name, version, loaded);
    return NULL;
}

static const char *version_of(const Case *weighed, const char *name, gboolean installed)
{
    const OcsPackage *package = ocs_facts_find_package(weighed->diagnosis->facts, name);
    if (!package)
        return "";
    return installed || !*package->available ? package->installed : package->available;
}

static const char *first_lacking(const Case *weighed, gboolean installed)
{
    OCS_EACH (const char, name, weighed->offer->packages) {
        if (!*version_of(weighed, name, installed))
            return name;
    }
    return NULL;
}

static OcsOfferState weigh_packages(const Case *weighed, const OcsPackageSet *set)
{
    OcsOffer *offer = weighed->offer;
    g_autoptr(GPtrArray) names = ocs_package_set_names(set, weighed->system);
    ocs_strings_add_all(offer->packages, names);
    offer->steps = set->repository;
    if (names->len == 0)
        return OCS_OFFER_BY_HAND;

    if (*weighed->system->package_failure) {
        offer->steps = N_("The package manager does not work. Repair it, and check again.");
        return turn_down(weighed, OCS_OFFER_BY_HAND, "%s", weighed->system->package_failure);
    }
    const char *first = names->pdata[0];
    g_autofree char *against_installed = object_to_version(weighed, first, version_of(weighed, first, TRUE));
    if (!first_lacking(weighed, TRUE) && !against_installed)
        return OCS_OFFER_INSTALLED;
    if (weighed->system->package_lists_missing)
        return weighed->gpu ? OCS_OFFER_UNKNOWN : OCS_OFFER_READY;
    const char *absent = first_lacking(weighed, FALSE);
    if (absent)
        return turn_down(weighed, *set->repository ? OCS_OFFER_BY_HAND : OCS_OFFER_UNFIT,
                         _("no enabled repository has %s"), absent);

    const char *version = version_of(weighed, first, FALSE);
    g_autofree char *objection = object_to_version(weighed, first, version);
    /* Only steps written for this very release are known to lead to another version. */
    if (objection)
        return turn_down(weighed, *set->repository && set->releases->len ? OCS_OFFER_BY_HAND : OCS_OFFER_UNFIT, "%s",
                         objection);
    /* Another version of NVIDIA's libraries pulls the whole driver after it. */
    offer->driver |=
        follows_nvidia_module(weighed) && ocs_version_compare(version, weighed->system->nvidia_module) != 0;
    return OCS_OFFER_READY;
}

/* Windows calls NVIDIA's 560.94 "32.0.15.6094". */
static char *installed_driver_version(const OcsGpu *gpu)
{
    g_auto(GStrv) parts = g_strsplit(gpu->driver_version, ".", -1);
    if (gpu->vendor_id != OCS_VENDOR_NVIDIA || g_strv_length(parts) != 4)
        return g_strdup(gpu->driver_version);
    const guint64 number = g_ascii_strtoull(parts[2], NULL, 10) % 10 * 10000 + g_ascii_strtoull(parts[3], NULL, 10);
    return g_strdup_printf("%u.%02u", (guint)(number / 100), (guint)(number % 100));
}

static gboolean would_downgrade(const OcsDownload *download, const OcsGpu *gpu)
{
    if (!ocs_gpu_has_vendor_driver(gpu))
        return FALSE;
    /* Where the versions cannot be compared the dates are, and a doubt counts against installing. */
    if (*download->released)
        return !*gpu->driver_date || strncmp(gpu->driver_date, download->released, strlen(download->released)) > 0;
    g_autofree char *installed = installed_driver_version(gpu);
    return !*installed || ocs_version_compare(installed, download->version) > 0;
}

static OcsOfferState weigh_debs(const Case *weighed)
{
    const OcsDownload *download = weighed->offer->product->download;
    if (!g_str_equal(weighed->system->package_manager, "apt"))
        return OCS_OFFER_UNFIT;
    OcsOfferState state = OCS_OFFER_READY;
    OCS_EACH (const OcsFile, file, download->files) {
        g_autofree char *name = ocs_file_package(file);
        const char *installed = version_of(weighed, name, TRUE);
        if (!*file->unless_version || ocs_version_compare(installed, file->unless_version) < 0)
            ocs_strings_add(weighed->offer->packages, name);
        if (strstr(ocs_file_name(file), download->version) && ocs_version_compare(installed, download->version) >= 0)
            state = OCS_OFFER_INSTALLED;
    }
    return state;
}

static gboolean is_on_disk(const Case *weighed)
{
    OCS_EACH (const OcsRuntime, runtime, weighed->diagnosis->facts->runtimes) {
        const OcsKnownRuntime *known = ocs_catalog_recognize(weighed->diagnosis->catalog, runtime->path);
        if (known && g_str_equal(known->id, weighed->offer->product->runtime) &&
            runtime->bits == ocs_facts_bits(weighed->diagnosis->facts))
            return TRUE;
    }
    return FALSE;
}

static OcsOfferState weigh_download(const Case *weighed)
{
    const OcsSystem *system = weighed->system;
    const OcsDownload *download = weighed->offer->product->download;
    weighed->offer->steps = N_("Get a driver that fits from the vendor's page, install it, and check again.");
    if (*download->architecture && !g_str_equal(download->architecture, system->architecture))
        return turn_down(weighed, OCS_OFFER_UNFIT, _("it is for %s only"), download->architecture);
    if (*download->min_glibc && ocs_version_compare(system->glibc, download->min_glibc) < 0)
        return turn_down(weighed, OCS_OFFER_UNFIT, _("it needs glibc %s or newer"), download->min_glibc);
    if (download->form != OCS_FORM_ANY && (download->form == OCS_FORM_LAPTOP) != system->laptop)
        return turn_down(weighed, OCS_OFFER_BY_HAND, "%s",
                         system->laptop ? _("the catalog's file is for desktop computers")
                                        : _("the catalog's file is for laptops"));
    OCS_EACH (const OcsFile, file, download->files) {
        if (!ocs_file_is_pinned(file) && !ocs_download_is_signed(download))
            return turn_down(weighed, OCS_OFFER_BY_HAND, _("there is neither a hash nor a signer to check %s by"),
                             ocs_file_name(file));
    }
    if (download->format == OCS_FORMAT_DEBS)
        return weigh_debs(weighed);
    if (download->format == OCS_FORMAT_ARCHIVE && is_on_disk(weighed))
        return OCS_OFFER_INSTALLED;
    if (weighed->offer->driver && weighed->gpu && would_downgrade(download, weighed->gpu))
        return turn_down(weighed, OCS_OFFER_BY_HAND, _("the catalog's version may be older than the installed driver"));
    return OCS_OFFER_READY;
}

/* Another GPU that this product would take over: one that works, or that needs another product of the same stack. */
static const OcsGpu *find_rival(const Case *weighed)
{
    const OcsFacts *facts = weighed->diagnosis->facts;
    const OcsCatalog *catalog = weighed->diagnosis->catalog;
    const OcsProduct *product = weighed->offer->product;
    OCS_EACH (const OcsGpu, other, facts->gpus) {
        const OcsChoice *choice = ocs_catalog_choose_for_gpu(catalog, facts->system->os, other);
        if (!choice || other == weighed->gpu || other->vendor_id != weighed->gpu->vendor_id ||
            ocs_gpu_is_reserved(other))
            continue;
        gboolean same_stack = FALSE;
        gboolean same_product = FALSE;
        OCS_EACH (const OcsOption, option, choice->options) {
            same_stack |= g_str_equal(ocs_catalog_find_product(catalog, option->product)->stack, product->stack);
            same_product |= g_str_equal(option->product, product->id);
        }
        const OcsDevice *device = ocs_probe_find_gpu(facts->probe, other->address);
        if (ocs_facts_gpu_works(facts, other) && !ocs_device_is_mapped(device)
                ? *product->stack || same_product
                : *product->stack && same_stack && !same_product)
            return other;
    }
    return NULL;
}

static OcsOfferState weigh_circumstances(const Case *weighed)
{
    const OcsSystem *system = weighed->system;
    OcsOffer *offer = weighed->offer;
    const OcsGpu *rival = weighed->gpu && (offer->driver || *offer->product->stack) ? find_rival(weighed) : NULL;
    if (rival) {
        offer->steps = N_("One driver would have to serve both GPUs. Choose on the vendor's page which you need.");
        return turn_down(weighed, OCS_OFFER_BY_HAND, _("it would replace the driver of %s"), rival->name);
    }
    if (offer->driver && (*system->container || system->wsl)) {
        offer->steps = N_("Drivers belong to the host. Install it there, and check again.");
        return OCS_OFFER_BY_HAND;
    }
    if (system->read_only && offer->packages->len) {
        offer->steps = N_("This system is read-only. Add the packages to its image, and check again.");
        return OCS_OFFER_BY_HAND;
    }
    return offer->state;
}

static OcsOfferState weigh(const Case *weighed)
{
    OcsOffer *offer = weighed->offer;
    const OcsProduct *product = offer->product;
    const OcsPackageSet *set = ocs_product_find_packages(product, weighed->system);
    if (*product->kernel_driver && weighed->gpu && *weighed->gpu->driver &&
        !g_str_equal(product->kernel_driver, weighed->gpu->driver))
        return OCS_OFFER_UNFIT;
    if (set)
        offer->state = weigh_packages(weighed, set);
    else if (product->download->format != OCS_FORMAT_NONE)
        offer->state = weigh_download(weighed);
    else if (*product->by_hand)
        offer->state = OCS_OFFER_BY_HAND;
    if (!*offer->steps)
        offer->steps = product->by_hand;
    return offer->state == OCS_OFFER_READY ? weigh_circumstances(weighed) : offer->state;
}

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
        offer->state = weigh(&(Case){diagnosis, diagnosis->facts->system, gpu, offer});
        /* A few steps by hand to a proven runtime beat one click to an experimental one. */
        const gboolean outranked = best && best->state == OCS_OFFER_BY_HAND && offer->product->experimental;
        if (!best || (offer->state > best->state && !outranked)) {
            g_clear_pointer(&best, ocs_offer_free);
            best = g_steal_pointer(&offer);
        }
    }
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
