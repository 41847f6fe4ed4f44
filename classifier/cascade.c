#include "classifier/cascade.h"

#include "classifier/inputs.h"
#include "classifier/perceptron.h"

#include <string.h>

enum { KEPT_STATES = 2 * MAX_SPACING + 2, MAX_STEPS = MAX_LAYERS / 2 };

/* The stem or a block. */
typedef struct {
    float *states; /* a ring */
    int64_t done;
} Step;

typedef struct {
    const Model *model;
    int width, step_count;
    struct fann *layers[MAX_LAYERS];
    Step steps[MAX_STEPS];
} Cascade;

bool ss_cascade_fits(const Model *model) {
    const Layer *layers = model->layers;
    const int count = model->layer_count, width = layers[0].outputs;
    if (count < 2 || count % 2 || layers[0].inputs != INPUT_COUNT || layers[count - 1].inputs != width ||
        layers[count - 1].outputs != HEAD_OUTPUTS)
        return false;
    int lookahead = INPUT_LOOKAHEAD;
    for (const Layer *block = layers + 1; block < layers + count - 1; block += 2) {
        lookahead += block->spacing;
        if (!block->spacing || block->inputs != 3 * width || block[1].inputs != block->outputs ||
            block[1].outputs != width)
            return false;
    }
    return lookahead < KEPT_ROWS - 1; /* a frame's row must still be there when its scores come */
}

static void close_cascade(void *state) {
    Cascade *cascade = state;
    for (int i = 0; i < MAX_LAYERS; i++)
        ss_perceptron_free(cascade->layers[i]);
    for (int i = 0; i < MAX_STEPS; i++)
        free(cascade->steps[i].states);
    free(cascade);
}

static void *open_cascade(const Model *model) {
    Cascade *cascade = calloc(1, sizeof *cascade);
    if (!cascade)
        return NULL;
    *cascade = (Cascade){model, model->layers[0].outputs, model->layer_count / 2};
    bool made = true;
    for (int i = 0; made && i < model->layer_count; i++)
        made = (cascade->layers[i] = ss_perceptron(&model->layers[i], 1));
    for (int i = 0; made && i < cascade->step_count; i++)
        made = (cascade->steps[i].states = calloc((size_t)KEPT_STATES * cascade->width, sizeof(float)));
    if (made)
        return cascade;
    close_cascade(cascade);
    return NULL;
}

static float *state_at(const Cascade *cascade, int step, int64_t frame) {
    return cascade->steps[step].states + frame % KEPT_STATES * cascade->width;
}

/* FANN 2.2 has no rectifier, so its layers are linear and this follows them. */
static void rectify(const float *values, int count, float *out) {
    for (int i = 0; i < count; i++)
        out[i] = values[i] > 0 ? values[i] : 0;
}

static void run_stem(Cascade *cascade, const Rows *rows, int64_t frame) {
    float inputs[INPUT_COUNT];
    ss_inputs(rows, frame, inputs, NULL);
    rectify(fann_run(cascade->layers[0], inputs), cascade->width, state_at(cascade, 0, frame));
}

static void run_block(Cascade *cascade, int step, int64_t frame) {
    const Layer *layer = &cascade->model->layers[2 * step - 1];
    const size_t width = cascade->width;
    float taps[3 * MAX_LAYER_WIDTH], hidden[MAX_LAYER_WIDTH];
    for (int tap = 0; tap < 3; tap++) {
        const int64_t source = frame + (tap - 1) * layer->spacing;
        if (source >= 0 && source < cascade->steps[step - 1].done)
            memcpy(taps + tap * width, state_at(cascade, step - 1, source), width * sizeof *taps);
        else
            memset(taps + tap * width, 0, width * sizeof *taps);
    }
    rectify(fann_run(cascade->layers[2 * step - 1], taps), layer->outputs, hidden);
    const float *change = fann_run(cascade->layers[2 * step], hidden), *before = state_at(cascade, step - 1, frame);
    float *state = state_at(cascade, step, frame);
    for (size_t i = 0; i < width; i++)
        state[i] = before[i] + change[i];
}

/* Computes one more state of a step, pulling only what it needs from the steps before, so that the rings suffice. */
static bool advance(Cascade *cascade, int step, const Rows *rows) {
    const int64_t frame = cascade->steps[step].done;
    if (!ss_rows_reach(rows, frame, INPUT_LOOKAHEAD))
        return false;
    if (step == 0) {
        run_stem(cascade, rows, frame);
    } else {
        while (cascade->steps[step - 1].done <= frame + cascade->model->layers[2 * step - 1].spacing)
            if (!advance(cascade, step - 1, rows)) {
                if (!rows->ended)
                    return false;
                break;
            }
        run_block(cascade, step, frame);
    }
    cascade->steps[step].done++;
    return true;
}

Scores ss_head_scores(const float *logits) {
    Scores scores = {ss_logistic(logits[HEAD_CUT]), ss_logistic(logits[HEAD_GRADUAL])};
    float largest = logits[HEAD_TYPES], total = 0;
    for (int type = 1; type < GRADUAL_TYPES; type++)
        largest = fmaxf(largest, logits[HEAD_TYPES + type]);
    for (int type = 0; type < GRADUAL_TYPES; type++)
        total += scores.types[type] = expf(logits[HEAD_TYPES + type] - largest);
    for (int type = 0; type < GRADUAL_TYPES; type++)
        scores.types[type] /= total;
    return scores;
}

static bool next_scores(void *state, const Rows *rows, Scores *scores) {
    Cascade *cascade = state;
    const int last = cascade->step_count - 1;
    if (!advance(cascade, last, rows))
        return false;
    *scores =
        ss_head_scores(fann_run(cascade->layers[2 * last + 1], state_at(cascade, last, cascade->steps[last].done - 1)));
    return true;
}

const Scorer CASCADE_SCORER = {open_cascade, next_scores, close_cascade};
