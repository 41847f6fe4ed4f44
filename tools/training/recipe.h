/* What to train, and how. */
#pragma once

#include "base/progress.h"
#include "classifier/networks/model.h"

typedef struct {
    shotseg_profile profile;
    const Model *start; /* to adapt; NULL to begin with random weights */
    bool retrains;      /* the start is trained on at a far higher rate, and its confidences are fitted anew */
    uint64_t seed;
    int edits, epochs, threads;
    int fold, folds;     /* the part kept out for validation */
    const char *cache;   /* a folder */
    const char *results; /* a folder for the results on the videos kept out, or NULL */
    Progress progress;   /* called by one thread at a time */
} Recipe;

static inline const Profile *ss_recipe_profile(const Recipe *recipe) {
    return recipe->start ? ss_model_profile(recipe->start) : ss_profile(recipe->profile);
}

/* Whether the start is only to be moved a little, and must not get worse. */
static inline bool ss_adapts(const Recipe *recipe) {
    return recipe->start && !recipe->retrains;
}

/* Videos are dealt into parts, and an edit draws on one part. So 2, 4 and 8 folds share their edits. */
static inline int ss_part_count(const Recipe *recipe) {
    return 8 % recipe->folds ? recipe->folds : 8;
}

static inline bool ss_kept_out(const Recipe *recipe, int part) {
    return part % recipe->folds == recipe->fold;
}

/* Runs tasks 0 to `count` - 1 on the recipe's threads, with progress, until one fails. */
typedef bool TrainingTask(const Recipe *recipe, void *user, int index, shotseg_error *error);
bool ss_run_tasks(const Recipe *recipe, const char *unit, int count, TrainingTask *task, void *user,
                  shotseg_error *error);

static inline bool ss_training_progress(const Recipe *recipe, const char *unit, int64_t done, int64_t total,
                                        shotseg_error *error) {
    return ss_progress(&(Progress){recipe->progress.on_progress, recipe->progress.user, unit}, done, total, error);
}
