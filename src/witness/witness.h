/* The library that `watch` puts into a program. It stands between the program and its loader, passes every call on
 * unchanged, and reads no kernel argument or buffer. */
#pragma once

#include "formats/watch-protocol.h"

#include <stdbool.h>
#include <stddef.h>

typedef void (*WitnessFunction)(void);

/* Each text may be NULL. */
void witness_say(const char *kind, const char *first, const char *second, const char *third);
bool witness_is_loader_name(const char *path);

/* How the system finds a loader's function, and makes the program get another in its place. */
typedef struct {
    WitnessFunction (*find)(void *library, const char *name);
    bool (*replace)(void *library, const char *name, WitnessFunction stand_in);
} WitnessExports;
/* Before any other file has bound to the loader's functions. */
void witness_adopt_loader(void *library, const char *path, const WitnessExports *exports);
/* The function that this thread is in, or "". */
const char *witness_current_call(void);

/* Of each system. */
void witness_append(const char *line, size_t size);
unsigned long witness_process(void);
/* For the signals that the program has left alone. It still dies of them. */
void witness_catch_crashes(void);
/* As the program has it now, or NULL. Valid until the next call. */
const char *witness_variable(const char *name);
