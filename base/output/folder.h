/* A folder of outputs whose names shotseg chooses, such as a storyboard or clips.
 *
 * The files are made in a hidden folder inside it, and moved into place together when they are committed. The folder
 * has a list of what shotseg wrote there, with a digest of each file. Only a file that is on the list and unchanged is
 * ever replaced or removed. A commit also removes what the last run made and this one does not, so that nothing stale
 * stands beside the new files. Writers in one folder take turns to commit. */
#pragma once

#include "base/output/file.h"
#include "base/output/file_list.h"

#define FILE_LIST_NAME ".shotseg.list"

typedef struct OutputFolder OutputFolder;

/* The files of one run. Only `kind` is required. */
typedef struct {
    const char *kind;        /* such as "storyboard". Files of other kinds in the folder are left alone */
    const char *source;      /* the path of what they are made from */
    const char *fingerprint; /* of that source, by which it is known after a move */
    /* If set, several sources share the folder, and each has its own files but for these, which end with NULL. */
    const char *const *shared_names;
    bool redo_needs_force; /* an earlier run's files are replaced only with `guard.force` */
    bool adds;             /* an earlier run's other files stay */
    ContentDigest loaded;  /* a file with this content was read, and lives on in its replacement */
    const char *list;      /* where the list is, if not in the folder */
    /* Called if the list has nothing of this kind, as in a folder that 1.0 or 1.1 wrote, to ss_folder_adopt() files. */
    void (*adopt)(OutputFolder *folder, void *user);
    void *user;
    OutputGuard guard;
} OutputSet;

struct OutputFolder {
    char *path;
    OutputSet set;
    char *source; /* the set's, as the list has it */
    char *list_path;
    FileList *list;        /* as it was last read */
    int list_lock;         /* -1 until the folder is locked */
    bool replaces_version; /* the list has files of an older version of the source. Known once it is locked */
    char *staging;
    int staging_lock;
    GPtrArray *made;  /* the folders that did not exist */
    GPtrArray *names; /* of the staged files, in the order in which they will appear */
};

/* Makes the folder and its parents if need be. What the set points to must outlive it. Closes itself on failure. */
bool ss_folder_open(OutputFolder *folder, const char *path, const OutputSet *set, shotseg_error *error);

/* Removes what was not committed. Safe on a zeroed folder. */
void ss_folder_close(OutputFolder *folder);

/* Refuses a name that a commit would refuse, so that no long work is done in vain. */
bool ss_folder_check_name(OutputFolder *folder, const char *name, shotseg_error *error);

/* Opens the folder, checks the names, which end with NULL, and leaves all as it was. */
bool ss_folder_check(const char *path, const OutputSet *set, const char *const *names, shotseg_error *error);

/* The path at which to make the file `name`, which may lie in a subfolder. For g_free(). Any thread may call it. */
char *ss_folder_stage(OutputFolder *folder, const char *name);

/* The same as a stream, which ss_folder_finish() closes and checks. NULL on failure. */
FILE *ss_folder_create(OutputFolder *folder, const char *name, shotseg_error *error);
bool ss_folder_finish(const OutputFolder *folder, const char *name, FILE *stream, shotseg_error *error);

bool ss_folder_write(OutputFolder *folder, const char *name, const void *bytes, size_t size, shotseg_error *error);

/* Sets an error that names the file as the user will know it, and is false. */
bool ss_folder_fail(const OutputFolder *folder, const char *name, const char *cause, shotseg_error *error);

/* Waits for other writers, keeps them out until the folder is closed, and reads the list again. A commit does this
 * itself; call it first to stage a file that depends on what the folder holds. */
bool ss_folder_lock(OutputFolder *folder, shotseg_error *error);

/* Whether the list has this file from a source other than the set's. */
bool ss_folder_lists_for_other(const OutputFolder *folder, const char *name);

/* Puts a file on the list as it is now, if it is there. `source` and `fingerprint` may be NULL. */
void ss_folder_adopt(OutputFolder *folder, const char *name, const char *source, const char *fingerprint);

/* Brings the files to the disk and moves them into place: all of them, or none if one is refused. */
bool ss_folder_commit(OutputFolder *folder, shotseg_error *error);

/* Removes the set's files that are unchanged, and then the folder if that leaves it empty. It need not exist. */
bool ss_folder_clear(const char *path, const OutputSet *set, shotseg_error *error);

/* Removes what a killed writer left in a folder. `list` is that of its set. */
void ss_folder_remove_unfinished(const char *path, const char *list);
