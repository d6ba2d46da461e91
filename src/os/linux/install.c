#include "os/install.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <nettle/nettle-meta.h>

char *ocs_os_find_proxy(const char *url G_GNUC_UNUSED)
{
    return NULL;
}

/* The portable tarball's libcurl knows only Debian's place. */
const char *ocs_os_find_authorities(void)
{
    static const char *const places[] = {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                                         "/etc/ssl/ca-bundle.pem"};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        if (g_file_test(places[i], G_FILE_TEST_IS_REGULAR))
            return places[i];
    }
    return NULL;
}

char *ocs_os_hash_file(const char *path, GChecksumType type, GError **error)
{
    const struct nettle_hash *hash = type == G_CHECKSUM_SHA512 ? &nettle_sha512 : &nettle_sha256;
    FILE *file = fopen(path, "re");
    if (!file) {
        ocs_fail(error, OCS_ERROR_FAILED, _("Cannot read %s: %s"), path, g_strerror(errno));
        return NULL;
    }
    g_autofree void *context = g_malloc(hash->context_size);
    guint8 block[65536];
    hash->init(context);
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        hash->update(context, count, block);
    fclose(file);

    /* After a read error this is the hash of a part, which matches nothing. */
    hash->digest(context, hash->digest_size, block);
    return ocs_hexadecimal(block, hash->digest_size);
}

gboolean ocs_os_can_check_signatures(void)
{
    return FALSE;
}

static gboolean only_on_windows(GError **error)
{
    return ocs_fail(error, OCS_ERROR_REFUSED, _("This download is for Windows."));
}

char *ocs_os_read_signer(const char *path G_GNUC_UNUSED, GError **error)
{
    only_on_windows(error);
    return NULL;
}

gboolean ocs_os_run_installer(const char *path G_GNUC_UNUSED, const GPtrArray *arguments G_GNUC_UNUSED,
                              gint64 *exit_code, GError **error)
{
    *exit_code = -1;
    return only_on_windows(error);
}

void ocs_os_reopen_at_login(gboolean reopen)
{
    g_autofree char *folder = g_build_filename(g_get_user_config_dir(), "autostart", NULL);
    g_autofree char *path = g_build_filename(folder, APP_ID ".desktop", NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    if (!reopen || !program) {
        g_unlink(path);
        return;
    }
    /* A desktop entry quotes as a shell's double quotes do, and reserves "%" too. */
    g_autoptr(GRegex) special = g_regex_new("[\"`$\\\\]", G_REGEX_RAW, 0, NULL);
    g_autofree char *escaped = g_regex_replace(special, program, -1, 0, "\\\\\\0", 0, NULL);
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command, "\"%s\"", escaped);
    g_string_replace(command, "%", "%%", 0);

    g_autoptr(GKeyFile) entry = g_key_file_new();
    g_key_file_set_string(entry, G_KEY_FILE_DESKTOP_GROUP, G_KEY_FILE_DESKTOP_KEY_TYPE,
                          G_KEY_FILE_DESKTOP_TYPE_APPLICATION);
    g_key_file_set_string(entry, G_KEY_FILE_DESKTOP_GROUP, G_KEY_FILE_DESKTOP_KEY_NAME, "OpenCL Setup");
    g_key_file_set_string(entry, G_KEY_FILE_DESKTOP_GROUP, G_KEY_FILE_DESKTOP_KEY_EXEC, command->str);
    g_mkdir_with_parents(folder, 0700);
    g_key_file_save_to_file(entry, path, NULL);
}
