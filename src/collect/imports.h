/* Loads programs on paper: follows their imports as the system would, to name what its error message does not. */
#pragma once

#include "model/facts.h"
#include "os/images.h"

/* More would tell nobody anything new. */
#define OCS_MAX_NEEDS 32

/* What many processes share. Each file is read once. */
typedef struct {
    OcsOs os;
    const OcsCatalog *catalog;
    OcsLinker *linker;
    GHashTable *images;    /* by path; NULL for a file that is none */
    GHashTable *own_files; /* the paths of a program's files by name, for what is there but out of reach */
    GHashTable *missing;   /* what was found out about each library that is */
} OcsResolver;

OcsResolver *ocs_resolver_new(OcsOs os, const OcsCatalog *catalog);
void ocs_resolver_free(OcsResolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsResolver, ocs_resolver_free)

/* NULL where the file is no program or library of this system. */
const OcsImage *ocs_resolver_read(const OcsResolver *resolver, const char *path);
/* Takes a file that is not on disk by itself. */
void ocs_resolver_adopt(const OcsResolver *resolver, OcsImage *image);
void ocs_resolver_note_file(const OcsResolver *resolver, const char *path);
/* Equal for two names that this system takes for the same. */
char *ocs_resolver_key(const OcsResolver *resolver, const char *name);

typedef struct {
    const OcsResolver *resolver;
    OcsSearch search;
    GHashTable *by_name; /* NULL for a name that needs no further look */
    GPtrArray *images;   /* in the order of loading */
    GPtrArray *needs;
} OcsProcess;

OcsProcess *ocs_process_new(const OcsResolver *resolver);
void ocs_process_free(OcsProcess *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsProcess, ocs_process_free)

/* Loads a file and all that it imports, and adds what is lacking to the needs. */
void ocs_process_load(const OcsProcess *process, const OcsImage *image);
/* The same for only the imports of `caller`, as when it opens them by name. */
void ocs_process_open(const OcsProcess *process, const OcsImage *caller);
/* The library that `importer` would get under that name, or NULL. `unfit` may take the file that was passed over. */
const OcsImage *ocs_process_find(const OcsProcess *process, const OcsImage *importer, const char *name, char **unfit);
/* Counts a library as there, without a look. */
void ocs_process_assume(const OcsProcess *process, const char *name);

gboolean ocs_images_match(const OcsImage *first, const OcsImage *second);
/* A stub links, and does nothing. */
gboolean ocs_is_stub(const char *path);

/* Adds what a library imports in vain; or, with `opened`, what keeps it from the one of that name that it opens later.
 */
void ocs_find_needs(OcsOs os, const OcsCatalog *catalog, const char *library, const char *opened, GPtrArray *needs);
