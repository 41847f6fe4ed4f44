/* Trained networks and their file. */
#pragma once

#include "compute/profile.h"

enum { MAX_LAYERS = 144, MAX_LAYER_WIDTH = 512, MAX_SPACING = 32 };

typedef struct {
    int inputs, outputs;
    int spacing;    /* if not 0, the inputs are those of three frames this far apart */
    float *weights; /* in FANN's order: by neuron, bias last */
} Layer;

/* Turns the logit of a network's score into the logit of a confidence. */
typedef struct {
    float slope, offset;
} Calibration;

/* At the same score, a dissolve or a wipe is false far more often than a fade, an effect or a very short mix. */
typedef enum { CUT_FAMILY, SLOW_FAMILY, ABRUPT_FAMILY, FAMILIES } Family;

static inline Family ss_family(shotseg_transition_type type, int64_t mixed_frames) {
    if (type == SHOTSEG_CUT)
        return CUT_FAMILY;
    const bool abrupt = type == SHOTSEG_FADE || type == SHOTSEG_OTHER || mixed_frames <= 3;
    return abrupt ? ABRUPT_FAMILY : SLOW_FAMILY;
}

/* Paper profile: the two layers of the cut network, then the two of the gradual one.
 * Default profile: for each member a stem, two layers for each block, and a head (see network.h). */
typedef struct {
    shotseg_profile profile;
    int layer_count;
    Layer layers[MAX_LAYERS];
    Calibration calibrations[FAMILIES];
    bool first_format; /* shotseg-model/1, whose networks expect a box window */
    uint32_t checksum; /* of the file it was read from */
} Model;

static inline size_t ss_layer_size(const Layer *layer) {
    return (size_t)(layer->inputs + 1) * layer->outputs;
}

static inline const Profile *ss_model_profile(const Model *model) {
    return model->first_format ? ss_box_profile(model->profile) : ss_profile(model->profile);
}

/* Adds a layer of zeros; NULL if memory ran out. */
Layer *ss_model_add_layer(Model *model, int inputs, int outputs, int spacing);

/* NULL, "default" and "open" always name built-in models. A file of such a name is written "./open". */
bool ss_is_builtin_model(const char *path);

/* Both leave nothing to free on failure. Parsing does not name the file. */
bool ss_model_parse(Model *model, const uint8_t *bytes, size_t size, shotseg_error *error);
bool ss_model_load(Model *model, const char *path, shotseg_profile profile, shotseg_error *error);

/* The file's bytes, which the caller frees; NULL if memory ran out. */
uint8_t *ss_model_bytes(const Model *model, size_t *size);

void ss_model_free(Model *model);

/* `open` asks for one that learnt from openly licensed video alone. */
const uint8_t *ss_builtin_model(shotseg_profile profile, bool open, size_t *size);
