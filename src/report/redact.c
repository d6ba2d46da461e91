#include "report/redact.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    GRegex *pattern;
    const char *replacement;
} Rule;

static GRegex *whole_word(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_regex_escape_string(valid, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![[:alnum:]])%s(?![[:alnum:]])", escaped);
    return g_regex_new(strlen(text) > 1 ? pattern : "(?!)", G_REGEX_CASELESS, 0, NULL);
}

/* Ids and names of hardware stay whole, even for a user called "nvidia". */
static gboolean may_be_personal(const char *key, const char *text)
{
    static const char *const free_text[] = {"user", "group", "value", "output", "log", "error", NULL};
    return strpbrk(text, "/\\") || ocs_name_index(free_text, key) >= 0;
}

static void redact(json_t *json, const char *key, const Rule *rules)
{
    const char *member = NULL;
    json_t *value = NULL;
    json_object_foreach (json, member, value)
        redact(value, member, rules);
    for (size_t i = 0; i < json_array_size(json); i++)
        redact(json_array_get(json, i), key, rules);
    if (!json_is_string(json) || !may_be_personal(key, json_string_value(json)))
        return;
    for (const Rule *rule = rules; rule->pattern; rule++) {
        g_autofree char *text =
            g_regex_replace_literal(rule->pattern, json_string_value(json), -1, 0, rule->replacement, 0, NULL);
        json_string_set(json, text);
    }
}

OcsFacts *ocs_facts_redact(const OcsFacts *facts, const char *home, const char *host)
{
    g_autoptr(GRegex) credentials = g_regex_new("(?<=://)[^/\\s]+@|(?<![^\\s=\"'])[^\\s/=:@]++:[^\\s/]+@", 0, 0, NULL);
    /* Another account's, or this one's in its short form. */
    g_autoptr(GRegex) any_home = g_regex_new("(?<=/home/|:\\\\Users\\\\)[^/\\\\:;\\n]+", G_REGEX_CASELESS, 0, NULL);
    g_autofree char *short_host = g_strndup(host, strcspn(host, "."));
    g_autoptr(GRegex) short_host_word = whole_word(short_host);
    g_autoptr(GRegex) home_word = whole_word(home);
    g_autoptr(GRegex) host_word = whole_word(host);
    g_autoptr(GRegex) user_word = whole_word(facts->system->user);
    const Rule rules[] = {{credentials, ""},
                          {home_word, "~"},
                          {any_home, "USER"},
                          {host_word, "HOST"},
                          {short_host_word, "HOST"},
                          {user_word, "USER"},
                          {0}};

    g_autoptr(json_t) json = ocs_record_to_json(facts);
    redact(json, "", rules);
    return ocs_record_from_json(&ocs_facts_type, json, NULL);
}
