/* The videos to train on, cached at a small size. */
#pragma once

#include "decode/source/bytes.h"
#include "tools/training/labels.h"
#include "tools/training/recipe.h"

typedef struct {
    char *path;
    char *group;    /* videos of one group are alike, and stay on one side of a split */
    float weight;   /* how often it is drawn */
    GArray *labels; /* NULL for a single take */
    int part, frames;
    char fingerprint[FINGERPRINT_SIZE];
    GMappedFile *times;             /* a double for each frame */
    GMappedFile *analysed, *stored; /* pictures at the profile's size, and at ss_stored_size() */
} Footage;

/* Frames without a transition. */
typedef struct {
    const Footage *footage;
    int first, count;
    float weight;
} Take;

/* What one part of the videos offers to draw edits from. */
typedef struct {
    PictureSize size;
    GArray *takes;    /* of Take: the single takes, and the shots of the edited videos */
    GPtrArray *films; /* of Footage: the edited videos */
    float weight;     /* of all the takes */
    int64_t film_frames;
    char digest[33]; /* of all that the edits depend on */
    bool plain;      /* for networks that see too little to tell a slide from a menu, or a cut from a new subtitle */
} Material;

/* An empty array of Footage. */
GPtrArray *ss_footage_new(void);
/* Adds a video with labels beside it, a folder of such, or a corpus: a folder with takes.tsv, takes/ and films/. */
bool ss_footage_add(GPtrArray *all, const char *path, shotseg_error *error);
/* Deals the groups into parts, and decodes what the cache lacks. */
bool ss_footage_prepare(GPtrArray *all, const Recipe *recipe, shotseg_error *error);

PictureSize ss_stored_size(shotseg_profile profile);

static inline const uint8_t *ss_cached_picture(GMappedFile *pictures, int frames, int frame) {
    return (const uint8_t *)g_mapped_file_get_contents(pictures) + g_mapped_file_get_length(pictures) / frames * frame;
}

Material ss_material(const GPtrArray *all, PictureSize size, int part);
void ss_material_free(Material *material);
