#include "apply/verify.h"

#include "base/error.h"
#include "base/text.h"
#include "os/install.h"

#include <glib/gi18n.h>

static gboolean check_hash(const OcsFile *file, const char *path, GError **error)
{
    const gboolean is_long = *file->sha512 != '\0';
    g_autofree char *hash = ocs_os_hash_file(path, is_long ? G_CHECKSUM_SHA512 : G_CHECKSUM_SHA256, error);
    if (!hash)
        return FALSE;
    return g_ascii_strcasecmp(hash, is_long ? file->sha512 : file->sha256) == 0 ||
           ocs_fail(error, OCS_ERROR_DOWNLOAD,
                    _("%s is not the expected file: its %s hash differs from the catalog's."), ocs_file_name(file),
                    is_long ? "SHA-512" : "SHA-256");
}

/* Vendors write their own names with and without a comma. */
static char *simplify(const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    g_autoptr(GRegex) marks = g_regex_new("[\\s.,]+", 0, 0, NULL);
    return g_regex_replace_literal(marks, folded, -1, 0, "", 0, NULL);
}

gboolean ocs_verify_signer(const OcsDownload *download, const OcsFile *file, const char *path, GError **error)
{
    g_autofree char *signer = ocs_os_read_signer(path, error);
    if (!signer) {
        g_prefix_error(error, _("%s cannot be used: "), ocs_file_name(file));
        return FALSE;
    }
    g_autofree char *found = simplify(signer);
    OCS_EACH (const char, listed, download->signers) {
        g_autofree char *wanted = simplify(listed);
        if (g_str_equal(found, wanted))
            return TRUE;
    }
    return ocs_fail(error, OCS_ERROR_DOWNLOAD, _("%s is signed by “%s”, not by “%s”."), ocs_file_name(file), signer,
                    (const char *)download->signers->pdata[0]);
}

gboolean ocs_verify_download(const OcsDownload *download, const OcsFile *file, const char *path, gboolean substitute,
                             GError **error)
{
    const gboolean is_signed = ocs_download_is_signed(download);
    if (!ocs_file_is_pinned(file) && !is_signed)
        return ocs_fail(error, OCS_ERROR_REFUSED, _("The catalog has neither a hash nor a signer for %s."),
                        ocs_file_name(file));
    /* Elsewhere a Windows installer can only be fetched. Windows checks its signature before it runs it. */
    const gboolean checks_signer = is_signed && ocs_os_can_check_signatures();
    /* The hash is enough: a PC without a network may lack the root of the signature. */
    if (ocs_file_is_pinned(file) && !(substitute && checks_signer))
        return check_hash(file, path, error);
    return !checks_signer || (ocs_file_is_pinned(file) && check_hash(file, path, NULL)) ||
           ocs_verify_signer(download, file, path, error);
}
