/* The proxy and the certificate authorities, for libcurl. */
#include "os/install.h"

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
