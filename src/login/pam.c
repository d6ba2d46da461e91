/* Asks the real pam_env. libpam is opened late, since small containers lack it. */
#include "login/login.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <syslog.h>

typedef struct {
    int (*converse)(int count, const void **messages, void **responses, void *data);
    void *data;
} Conversation;

static int refuse(int count, const void **messages, void **responses, void *data)
{
    (void)count, (void)messages, (void)responses, (void)data;
    const int conversation_error = 19;
    return conversation_error;
}

bool login_ask_pam(const char *user, const char *lines)
{
    void *library = dlopen("libpam.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return false;
    int (*start)(const char *, const char *, const Conversation *, const char *, void **) =
        dlsym(library, "pam_start_confdir");
    int (*open_session)(void *, int) = dlsym(library, "pam_open_session");
    char **(*list_variables)(void *) = dlsym(library, "pam_getenvlist");
    const int configuration = memfd_create("pam", MFD_CLOEXEC);
    if (!start || !open_session || !list_variables || dprintf(configuration, "%s", lines) < 0)
        return false;

    /* This is no login for the system's log. */
    setlogmask(LOG_MASK(LOG_EMERG));
    char service[16];
    snprintf(service, sizeof service, "%d", configuration);
    const Conversation conversation = {refuse, NULL};
    void *handle = NULL;
    if (start(service, user, &conversation, "/proc/self/fd", &handle) != 0)
        return false;
    open_session(handle, 0);
    for (char **variable = list_variables(handle); variable && *variable; variable++)
        putenv(*variable);
    return true;
}
