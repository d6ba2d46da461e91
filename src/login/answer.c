#include "login/login.h"

#include "formats/login-protocol.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>

void login_answer(char letter, const char *text)
{
    /* A login file may have given that number to a file of its own. */
    struct stat status;
    if (fstat(OCS_LOGIN_CHANNEL, &status) != 0 || !S_ISFIFO(status.st_mode))
        return;
    const struct iovec parts[] = {{&letter, 1}, {(char *)text, strlen(text) + 1}};
    const ssize_t written = writev(OCS_LOGIN_CHANNEL, parts, 2);
    (void)written;
}
