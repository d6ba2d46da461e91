#include "witness/witness.h"

#include <string.h>
#include <strings.h>

/* Without the C library's formatting, since a crash is logged from a signal handler. */
static size_t add_text(char *line, size_t used, const char *text)
{
    const size_t end = used + OCS_WATCH_TEXT_SIZE;
    line[used++] = '\t';
    for (; text && *text && used + 2 < end; text++) {
        if (*text == '\t' || *text == '\n' || *text == '\\')
            line[used++] = '\\';
        line[used++] = (char)(*text == '\t' ? 't' : *text == '\n' ? 'n' : *text);
    }
    return used;
}

void witness_say(const char *kind, const char *first, const char *second, const char *third)
{
    char line[3 * OCS_WATCH_TEXT_SIZE + 64];
    size_t used = 0;
    const unsigned long process = witness_process();
    for (unsigned long place = 1000000000; place; place /= 10)
        line[used++] = (char)('0' + process / place % 10);
    const char *const texts[] = {kind, first, second, third};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        used = add_text(line, used, texts[i]);
    line[used++] = '\n';
    witness_append(line, used);
}

unsigned long witness_hash(const char *path)
{
    unsigned long hash = 1;
    for (; *path; path++)
        hash = hash * 33 + (unsigned char)*path;
    return hash ? hash : 1;
}

const char *witness_base_name(const char *path)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    return name;
}

bool witness_is_loader_name(const char *path)
{
    const char *name = witness_base_name(path);
    if (strcasecmp(name, "cygOpenCL-1.dll") == 0)
        return true;
    name += strncmp(name, "lib", 3) == 0 ? 3 : 0;
    return strncasecmp(name, "OpenCL", 6) == 0 &&
           (name[6] == '.' || (name[6] == '-' && strspn(name + 7, "0123456789abcdef") >= 8));
}
