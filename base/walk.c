#include "base/walk.h"

#include <errno.h>
#include <fts.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

static int by_bytes(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool ss_walk(const char *root, EntryVisitor visit, void *user) {
    FTS *tree = fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL, by_bytes);
    if (!tree)
        return visit(user, &(Entry){root, "", .failure = errno}) != WALK_STOP;
    WalkStep step = WALK_ON;
    while (step != WALK_STOP) {
        FTSENT *found = fts_read(tree);
        if (!found)
            break;
        const int kind = found->fts_info;
        if (kind == FTS_DP || kind == FTS_DC)
            continue;
        const char *below = found->fts_level ? found->fts_path + strlen(root) : "";
        Entry entry = {found->fts_path, below + (*below == '/'), *found->fts_statp};
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
            entry.failure = found->fts_errno;
        else if (kind == FTS_SLNONE && stat(entry.path, &entry.status) != 0)
            entry.failure = errno;
        step = visit(user, &entry);
        if (step == WALK_PAST_FOLDER)
            fts_set(tree, found, FTS_SKIP);
    }
    fts_close(tree);
    return step != WALK_STOP;
}

bool ss_same_path(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && ss_same_file(&first, &second);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

bool ss_remove_tree(const char *path) {
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
}
