/* The files in a folder that may be results, each with a stamp by which a change to it is noticed. */
#pragma once

#include "shotseg.h"

#include <glib.h>
#include <sys/stat.h>

typedef struct {
    char text[96];
} FileStamp;

typedef struct {
    char *path;
    const char *name; /* the end of the path, below the folder */
    FileStamp stamp;
} ResultFile;

/* It has the time of the last change to the file's inode, which no program can set back. */
FileStamp ss_file_stamp(const struct stat *status);

/* An array of ResultFile in the order of their names. The state, storyboards and clips of a batch are passed
 * over. `unlisted` gets a sentence, for g_free(), about each folder that cannot be listed. */
GArray *ss_result_files(const char *folder, GPtrArray *unlisted);
