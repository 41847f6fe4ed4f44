/* shotseg-files/1: the list of the files that shotseg has put into a folder. */
#pragma once

#include "base/digest.h"
#include "shotseg.h"

#include <glib.h>

typedef struct {
    char *name;           /* within the folder */
    char *kind;           /* as in an OutputSet */
    char *source;         /* what it was made from, as a path from the folder; may be "" */
    char *fingerprint;    /* of that source; may be "" */
    ContentDigest digest; /* as it was written */
    ContentDigest older;  /* of the file that it is replacing, while a commit is under way */
} ListedFile;

/* ListedFiles by name. */
typedef GTree FileList;

/* Empty if the file is missing or is no such list. For g_tree_unref(). */
FileList *ss_file_list_read(const char *path);

/* An empty list removes the file. */
bool ss_file_list_write(FileList *list, const char *path, shotseg_error *error);

/* Adds a copy, in place of any file of that name. A name that could lead out of the folder is ignored. */
void ss_file_list_put(FileList *list, const ListedFile *file);

/* Whether the content is one that shotseg wrote. `file` may be NULL. */
static inline bool ss_is_as_listed(const ListedFile *file, ContentDigest content) {
    return file && (ss_same_digest(content, file->digest) || ss_same_digest(content, file->older));
}

#define FOR_EACH_LISTED(node, list) \
    for (GTreeNode * (node) = g_tree_node_first(list); (node); (node) = g_tree_node_next(node))
