#pragma once

#include <glib.h>

typedef struct {
    const char *name; /* also that of its folder in corpus/ */
    void (*feed)(GBytes *input);
} FuzzTarget;

/* Ends with an empty one. */
extern const FuzzTarget fuzz_targets[];
