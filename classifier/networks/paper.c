#include "classifier/networks/paper.h"

#include "classifier/networks/perceptron.h"

enum { CONSECUTIVE, DISTANT }; /* the profile's pairs */

/* Tables that match this well at a shift of this many pixels show one scene, moved. */
static const double CAMERA_MATCH = 0.5;
static const int CAMERA_SHIFT = 2;

typedef struct {
    struct fann *cut, *gradual;
    int64_t done;
} Networks;

bool ss_paper_fits(const Model *model) {
    static const int sizes[4][2] = {{CUT_INPUTS, CUT_HIDDEN},
                                    {CUT_HIDDEN, PAPER_OUTPUTS},
                                    {GRADUAL_INPUTS, GRADUAL_HIDDEN},
                                    {GRADUAL_HIDDEN, PAPER_OUTPUTS}};
    for (int i = 0; i < 4; i++)
        if (model->layers[i].inputs != sizes[i][0] || model->layers[i].outputs != sizes[i][1])
            return false;
    return model->layer_count == 4;
}

/* From about -1 for the same picture to 1 for unrelated ones, on a log scale. */
static float unlikeness(double likeness) {
    return (float)(log10(1.0003 - likeness) / 1.75 + 1);
}

/* The middle value, the third-order median, and how far the first stands above the second. */
static void put_filtered(const float values[3], float *inputs) {
    const float median = fmaxf(fminf(values[0], values[1]), fminf(fmaxf(values[0], values[1]), values[2]));
    inputs[0] = values[1];
    inputs[1] = median;
    inputs[2] = 2 * (values[1] - median);
}

void ss_paper_inputs(const Rows *rows, int64_t frame, float *inputs) {
    float cbm[3], lbm[3];
    for (int i = 0; i < 3; i++) {
        const Likeness likeness = ss_likeness(rows, frame + i - 1, CONSECUTIVE);
        cbm[i] = unlikeness(likeness.cbm);
        lbm[i] = unlikeness(likeness.lbm);
    }
    put_filtered(cbm, inputs);
    put_filtered(lbm, inputs + CUT_INPUTS / 2);
    const int64_t first = frame + rows->profile->distances[DISTANT] / 2 - GRADUAL_INPUTS / 2;
    for (int i = 0; i < GRADUAL_INPUTS; i++)
        inputs[CUT_INPUTS + i] = unlikeness(ss_likeness(rows, first + i, DISTANT).lbm);
}

static bool camera_moves(const Rows *rows, int64_t frame) {
    const int distance = rows->profile->displacement_distance;
    const int64_t end = ss_rows_clamp(rows, frame + distance / 2);
    const Row *later = ss_row(rows, end), *earlier = ss_row(rows, end - distance);
    double match = 0;
    int shift = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double norms = (double)earlier->frame.displacement_norm[axis] * later->frame.displacement_norm[axis];
        match += later->displacement[axis].correlation / sqrt(norms + 1) / 2;
        shift += abs(later->displacement[axis].shift);
    }
    return match > CAMERA_MATCH && shift >= CAMERA_SHIFT;
}

static float score(struct fann *network, float *inputs) {
    const float *outputs = fann_run(network, inputs);
    return (outputs[0] + 1 - outputs[1]) / 2;
}

static bool next_scores(void *state, const Rows *rows, Scores *scores) {
    Networks *networks = state;
    if (!ss_rows_reach(rows, networks->done, PAPER_LOOKAHEAD))
        return false;
    float inputs[PAPER_INPUTS];
    ss_paper_inputs(rows, networks->done, inputs);
    *scores = (Scores){.cut = score(networks->cut, inputs),
                       .gradual = score(networks->gradual, inputs + CUT_INPUTS),
                       .types = {1},
                       .camera_moves = camera_moves(rows, networks->done)};
    networks->done++;
    return true;
}

static void close_networks(void *state) {
    Networks *networks = state;
    ss_perceptron_free(networks->cut);
    ss_perceptron_free(networks->gradual);
    free(networks);
}

static void *open_networks(const Model *model) {
    Networks *networks = calloc(1, sizeof *networks);
    if (!networks)
        return NULL;
    networks->cut = ss_perceptron(model->layers, 2);
    networks->gradual = ss_perceptron(model->layers + 2, 2);
    if (networks->cut && networks->gradual)
        return networks;
    close_networks(networks);
    return NULL;
}

const Scorer PAPER_SCORER = {open_networks, next_scores, NULL, close_networks};
