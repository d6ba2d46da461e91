#include "os/machine.h"
#include "os/windows/registry.h"

#include <powrprof.h>

#define FIRST_BUILD_OF_11 22000

static char *read_name(char **build)
{
    g_auto(OcsKey) key = NULL;
    ocs_key_open("HKLM\\SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion", 64, KEY_QUERY_VALUE, &key);
    g_autofree char *product = ocs_key_read_text(key, "ProductName");
    ocs_take(build, ocs_key_read_text(key, "CurrentBuildNumber"));
    /* Windows 11 still calls itself 10 here. */
    GString *name = g_string_new(product);
    if (g_ascii_strtoll(*build, NULL, 10) >= FIRST_BUILD_OF_11)
        g_string_replace(name, "Windows 10", "Windows 11", 1);
    return g_string_free(name, FALSE);
}

static const char *native_architecture(void)
{
    typedef BOOL(WINAPI * AskMachine)(HANDLE, USHORT *, USHORT *);
    const AskMachine ask = (AskMachine)ocs_kernel_function("IsWow64Process2");
    USHORT own = 0;
    USHORT native = 0;
    return ask && ask(GetCurrentProcess(), &own, &native) && native == IMAGE_FILE_MACHINE_ARM64 ? "aarch64" : "x86_64";
}

void ocs_os_read_system(OcsSystem *system)
{
    /* Not the battery: a desktop with an uninterruptible power supply has one too. */
    const POWER_PLATFORM_ROLE role = PowerDeterminePlatformRole();
    system->os = OCS_OS_WINDOWS;
    ocs_take(&system->name, read_name(&system->release));
    ocs_set(&system->architecture, native_architecture());
    system->laptop = role == PlatformRoleMobile || role == PlatformRoleSlate;
    system->elevated = ocs_is_elevated();
    g_debug("Architecture %s, power role %d, elevated %d, code page %u", system->architecture, role, system->elevated,
            GetACP());
}
