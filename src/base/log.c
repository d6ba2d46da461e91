#include "base/log.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define LOG_SIZE ((gsize)2 << 20)
#define LONGEST_ENTRY 2000

static GMutex lock;
static char lines[LOG_SIZE];
static gsize used;
static gint64 began;
static gboolean echoes;

static void keep(const char *message)
{
    g_autofree char *start = g_strndup(message, MIN(strlen(message), LONGEST_ENTRY));
    g_autofree char *printable = g_strchomp(ocs_text_printable(start));
    g_autoptr(GString) entry = g_string_new(printable);
    g_string_replace(entry, "\n", "\n          ", 0);
    const long elapsed = (long)((g_get_monotonic_time() - began) / 1000);
    g_autofree char *line = g_strdup_printf("[%3ld.%03ld] %s\n", elapsed / 1000, elapsed % 1000, entry->str);
    const gsize length = strlen(line);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    /* The older half makes room. */
    if (used + length > LOG_SIZE) {
        const char *kept = (const char *)memchr(lines + used / 2, '\n', used - used / 2) + 1;
        used -= (gsize)(kept - lines);
        memmove(lines, kept, used);
    }
    memcpy(lines + used, line, length); // NOLINT(bugprone-not-null-terminated-result): `used` is its end
    used += length;
    if (echoes) {
        fputs(line, stderr);
        fflush(stderr);
    }
}

static const char *find_field(const GLogField *fields, gsize count, const char *key)
{
    for (gsize i = 0; i < count; i++) {
        if (fields[i].length < 0 && g_str_equal(fields[i].key, key))
            return fields[i].value;
    }
    return "";
}

static GLogWriterOutput write_entry(GLogLevelFlags level, const GLogField *fields, gsize count, void *data)
{
    const gboolean is_debug = level & (G_LOG_LEVEL_DEBUG | G_LOG_LEVEL_INFO);
    const gboolean is_ours = g_str_equal(find_field(fields, count, "GLIB_DOMAIN"), G_LOG_DOMAIN);
    if (is_ours || !is_debug)
        keep(find_field(fields, count, "MESSAGE"));
    return is_ours && is_debug ? G_LOG_WRITER_HANDLED : g_log_writer_default(level, fields, count, data);
}

void ocs_log_start(void)
{
    began = g_get_monotonic_time();
    g_log_set_writer_func(write_entry, NULL, NULL);
    g_debug("OpenCL Setup %s", PACKAGE_VERSION);
}

void ocs_log_echo(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    echoes = TRUE;
    fwrite(lines, 1, used, stderr);
}

char *ocs_log_copy(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return g_strndup(lines, used);
}

const char *ocs_log_peek(gsize *size)
{
    *size = used;
    return lines;
}
