#include "os/services.h"

gboolean ocs_os_read_unit(const char *unit G_GNUC_UNUSED, OcsService *service G_GNUC_UNUSED)
{
    return FALSE;
}

char *ocs_os_find_unit(const char *program G_GNUC_UNUSED)
{
    return NULL;
}

gboolean ocs_os_read_program_unit(const char *unit G_GNUC_UNUSED, OcsService *service G_GNUC_UNUSED)
{
    return FALSE;
}

OcsUser *ocs_os_read_service(OcsService *service G_GNUC_UNUSED, const OcsFacts *facts G_GNUC_UNUSED)
{
    return NULL;
}

GPtrArray *ocs_os_enter_unit(const OcsService *service G_GNUC_UNUSED, const GPtrArray *adjustments G_GNUC_UNUSED,
                             const char *folder G_GNUC_UNUSED, int seconds G_GNUC_UNUSED)
{
    return NULL;
}

void ocs_os_leave_units(void)
{
}

GPtrArray *ocs_os_enter_flatpak(const char *id G_GNUC_UNUSED, const GPtrArray *adjustments G_GNUC_UNUSED)
{
    return NULL;
}
