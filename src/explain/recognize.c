#include "explain/recognize.h"

#include "base/text.h"

#include "model/known-program.h"
#include <string.h>

/* A text this short is the error itself, so a number in it needs no mention of OpenCL. */
#define BARE_CODE_LENGTH 16

/* Keeps only what survives a terminal, an e-mail and a bug tracker: no colours, quotes, spaces or line breaks. */
static char *squeeze(const char *text)
{
    GString *kept = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (*at == '\033' && at[1] == '[') {
            at += 1 + strspn(at + 2, "0123456789;");
            at += at[1] != '\0';
        } else if (g_ascii_isalnum(*at) || *at == '.' || *at == '-' || *at == '_' || *at == ']') {
            g_string_append_c(kept, g_ascii_tolower(*at));
        }
    }
    return g_string_free(kept, FALSE);
}

static const char *find_phrase(const char *squeezed, const GPtrArray *phrases)
{
    OCS_EACH (const char, phrase, phrases) {
        g_autofree char *wanted = squeeze(phrase);
        if (strstr(squeezed, wanted))
            return phrase;
    }
    return NULL;
}

static void add(OcsRecognition *recognition, const OcsMessage *message, char *quote)
{
    g_ptr_array_add(recognition->messages, (void *)message);
    g_ptr_array_add(recognition->quotes, quote);
}

/* The set of each match's first group. */
static GHashTable *collect(const char *pattern, const char *text)
{
    GHashTable *found = ocs_set_new();
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(regex, text, (gssize)strlen(text), 0, 0, &match, NULL); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(found, g_match_info_fetch(match, 1));
    return found;
}

/* One name can begin another, as CL_INVALID_KERNEL does CL_INVALID_KERNEL_NAME. The longest that fits is meant. */
static GHashTable *find_error_names(const char *squeezed)
{
    GHashTable *found = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tails = collect("cl_(?=([a-z0-9_]{7,60}))", squeezed);
    GHashTableIter next;
    void *tail = NULL;
    for (g_hash_table_iter_init(&next, tails); g_hash_table_iter_next(&next, &tail, NULL);) {
        const OcsMessage *best = NULL;
        gsize longest = 0;
        OCS_EACH (const OcsMessage, error, ocs_knowledge_get()->errors) {
            OCS_EACH (const char, name, error->phrases) {
                const gsize length = g_ascii_tolower(name[3]) == *(char *)tail ? strlen(name + 3) : 0;
                if (length > longest && g_ascii_strncasecmp(tail, name + 3, length) == 0) {
                    best = error;
                    longest = length;
                }
            }
        }
        g_hash_table_add(found, (void *)best);
    }
    return found;
}

static void find_errors(OcsRecognition *recognition, const char *text, const char *squeezed)
{
    const gboolean is_bare = strlen(squeezed) <= BARE_CODE_LENGTH;
    const gboolean of_opencl = is_bare || strstr(squeezed, "opencl") ||
                               g_regex_match_simple("\\b(cl[A-Z][a-z]|CL_|CLError)", text, G_REGEX_RAW, 0);
    g_autoptr(GHashTable) named = find_error_names(squeezed);
    /* PyOpenCL and others leave the prefix out. */
    g_autoptr(GHashTable) words = collect("(?-i)\\b([A-Z][A-Z0-9]*+_[A-Z0-9_]++)", text);
    g_autoptr(GHashTable) numbers =
        collect(is_bare ? "(?<![\\w.])(-\\d{1,4})(?![\\w]|\\.\\d)"
                        : "(?:err(?:or|code)?|code|status|return(?:ed|s)?|fail(?:ed|ure)|result|\\bcl[a-z]{4,40})(?:"
                          "\\W{1,4}(?:with|code|is))?[^\\w-]{0,8}(-\\d{1,4})(?!\\w|\\.\\d)",
                text);
    const gboolean has_message = recognition->messages->len > 0;
    OCS_EACH (const OcsMessage, error, ocs_knowledge_get()->errors) {
        g_autofree char *number = g_strdup_printf("%d", (int)error->code);
        const char *name = error->phrases->pdata[0];
        const gboolean is_whole_text = g_ascii_strcasecmp(squeezed, name + 3) == 0;
        const gboolean found =
            g_hash_table_contains(named, error) || is_whole_text ||
            (of_opencl && g_hash_table_contains(words, name + 3)) ||
            ((of_opencl || has_message || error->code == -1001) && g_hash_table_contains(numbers, number));
        /* Logs are full of calls that went well. */
        if (error->code ? found : (found && is_bare) || g_str_equal(squeezed, "0"))
            add(recognition, error, g_strdup_printf("%s (%s)", name, number));
    }
}

static void find_program(OcsRecognition *recognition, const char *squeezed)
{
    OCS_EACH (const OcsKnownProgram, program, ocs_known_programs()) {
        gboolean found = find_phrase(squeezed, program->phrases) != NULL;
        OCS_EACH (const OcsMessage, message, recognition->messages)
            found |= g_str_equal(message->program, program->id);
        if (found && !recognition->program)
            recognition->program = program;
    }
}

static char *find_path(const char *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new("(?|(?:UnsatisfiedLinkError|ImportError): ((?:/|[A-Za-z]:\\\\)[^:\\r\\n]{1,1024}+):|"
                    "^(/[^:\\r\\n]{1,1024}+): (?:error while loading|symbol lookup error|/))",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

OcsRecognition *ocs_recognize(const char *text)
{
    OcsRecognition *recognition = g_new0(OcsRecognition, 1);
    *recognition = (OcsRecognition){g_ptr_array_new(), ocs_strings_new(), NULL, NULL};
    g_autofree char *squeezed = squeeze(text);
    OCS_EACH (const OcsMessage, message, ocs_knowledge_get()->messages) {
        const char *phrase = find_phrase(squeezed, message->phrases);
        if (phrase && !find_phrase(squeezed, message->unless))
            add(recognition, message, g_strdup(phrase));
    }
    find_errors(recognition, text, squeezed);
    if (recognition->messages->len) {
        find_program(recognition, squeezed);
        recognition->path = find_path(text);
    }
    return recognition;
}

void ocs_recognition_free(OcsRecognition *recognition)
{
    g_ptr_array_unref(recognition->messages);
    g_ptr_array_unref(recognition->quotes);
    g_free(recognition->path);
    g_free(recognition);
}
