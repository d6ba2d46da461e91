#include "os/machine.h"

#include <winternl.h>

#include <windows.h>

char *ocs_os_boot_id(void)
{
    /* Setting the clock moves the boot time, and the bias by as much. */
    struct {
        gint64 boot_time;
        gint64 unused[3];
        gint64 boot_time_bias;
        gint64 sleep_time_bias;
    } times = {0};
    if (NtQuerySystemInformation(SystemTimeOfDayInformation, &times, sizeof times, NULL) < 0)
        return g_strdup("");
    return g_strdup_printf("%" G_GINT64_FORMAT, times.boot_time - times.boot_time_bias);
}

gint64 ocs_os_boot_time(void)
{
    return g_get_real_time() / G_USEC_PER_SEC - (gint64)(GetTickCount64() / 1000);
}
