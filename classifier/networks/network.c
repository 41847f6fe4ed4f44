#include "classifier/networks/network.h"

#include "classifier/networks/inputs.h"
#include "classifier/networks/perceptron.h"
#include "omp/matrix.h"

#include <float.h>
#include <string.h>

/* A power of 2 that holds a block's reach on both sides of a tile of frames. */
enum { KEPT_STATES = 4 * MAX_SPACING };
/* Tiles of frames wait so that each member can take many in a row, on a thread of its own. */
enum { MOST_WAITING_TILES = 24, KEPT_LOGITS = (MOST_WAITING_TILES + 8) * TILE_ROWS };

typedef struct {
    Shape shape;
    int width, step_count; /* a step is the stem or a block */
    float *weights;
    float *states;                 /* a ring for each step */
    float *taps, *hidden, *change; /* each for a tile of frames */
    struct fann *head;
    float logits[KEPT_LOGITS][HEAD_OUTPUTS]; /* a ring */
} Network;

typedef struct {
    int64_t first, known_frames; /* the second counts the video's rows so far */
    float inputs[TILE_ROWS * (INPUT_COUNT + TILE_COLUMNS)];
} InputTile;

typedef struct {
    int lag;                  /* frames by which the last block is behind the stem */
    int64_t stemmed;          /* frames whose inputs have been put in a tile */
    int64_t promised, scored; /* frames that have a place for their scores, and those that have the scores */
    Scores *places[KEPT_LOGITS];
    int waiting;
    InputTile tiles[MOST_WAITING_TILES];
    int count;
    Network members[];
} Committee;

/* A member ends at its head: the first layer after the stem and the blocks, which has no spacing. */
static int member_layers(const Model *model) {
    int head = 1;
    while (head < model->layer_count - 1 && model->layers[head].spacing)
        head += 2;
    return head + 1;
}

int ss_member_count(const Model *model) {
    return model->layer_count / member_layers(model);
}

Model ss_member(const Model *model, int index) {
    Model member = *model;
    member.layer_count = member_layers(model);
    memcpy(member.layers, model->layers + index * member.layer_count, member.layer_count * sizeof(Layer));
    return member;
}

/* How far ahead a member's blocks look, all together. */
static int lag_of(const Model *model) {
    int lag = 0;
    for (int block = 1; block < member_layers(model) - 1; block += 2)
        lag += model->layers[block].spacing;
    return lag;
}

/* New inputs are added at the end, so an earlier release's model reads the first ones. */
static bool takes_known_inputs(const Model *model) {
    const int inputs = model->layers[0].inputs;
    if (model->first_format)
        return inputs == FIRST_INPUT_COUNT;
    return inputs == WHOLE_PICTURE_INPUT_COUNT || inputs == INPUT_COUNT;
}

bool ss_network_fits(const Model *model) {
    const Layer *layers = model->layers;
    const int count = member_layers(model), width = layers[0].outputs;
    if (!model->layer_count || model->layer_count % count || !takes_known_inputs(model) ||
        layers[count - 1].inputs != width || layers[count - 1].outputs != HEAD_OUTPUTS)
        return false;
    for (const Layer *layer = layers + count; layer < layers + model->layer_count; layer++)
        if (layer->inputs != layer[-count].inputs || layer->outputs != layer[-count].outputs ||
            layer->spacing != layer[-count].spacing)
            return false;
    for (const Layer *block = layers + 1; block < layers + count - 1; block += 2)
        if (block->inputs != 3 * width || block[1].inputs != block->outputs || block[1].outputs != width)
            return false;
    /* A frame's row must still be there when its scores come. */
    return INPUT_LOOKAHEAD + lag_of(model) + TILE_ROWS < KEPT_ROWS - 1;
}

static int padded(int width) {
    return (width + TILE_COLUMNS - 1) / TILE_COLUMNS * TILE_COLUMNS;
}

static int tap_count(const Model *model, int layer) {
    return layer % 2 && layer < model->layer_count - 1 ? 3 : 1;
}

Shape ss_network_shape(const Model *model) {
    Shape shape = {model->layer_count};
    for (int i = 0; i < shape.count; i++) {
        const Layer *layer = &model->layers[i];
        const int taps = tap_count(model, i);
        const Dense dense = shape.layers[i] =
            (Dense){taps * padded(layer->inputs / taps), padded(layer->outputs), layer->spacing, shape.size};
        shape.size += (size_t)(dense.rows + 1) * dense.columns;
    }
    return shape;
}

static void copy_weights(const Model *model, float *packed, bool packing) {
    const Shape shape = ss_network_shape(model);
    for (int i = 0; i < shape.count; i++) {
        const Layer *layer = &model->layers[i];
        const Dense *dense = &shape.layers[i];
        const int width = layer->inputs / tap_count(model, i);
        for (int input = 0; input <= layer->inputs; input++) {
            const int row = input < layer->inputs ? input / width * padded(width) + input % width : dense->rows;
            float *tiled = packed + dense->at + row * dense->columns, *own = layer->weights + input;
            for (int output = 0; output < layer->outputs; output++, tiled++, own += layer->inputs + 1) {
                if (packing)
                    *tiled = *own;
                else
                    *own = *tiled;
            }
        }
    }
}

void ss_network_pack(const Model *model, float *weights) {
    copy_weights(model, weights, true);
}

void ss_network_unpack(const float *weights, Model *model) {
    copy_weights(model, (float *)weights, false);
}

static void close_committee(void *state) {
    Committee *committee = state;
    for (int i = 0; i < committee->count; i++) {
        ss_perceptron_free(committee->members[i].head);
        free(committee->members[i].weights);
    }
    free(committee);
}

static bool open_network(Network *network, const Model *member) {
    enum { TILE = TILE_ROWS * MAX_LAYER_WIDTH, CACHE_LINE = 64 };
    *network = (Network){ss_network_shape(member), padded(member->layers[0].outputs), member->layer_count / 2};
    const size_t states = (size_t)network->step_count * KEPT_STATES * network->width;
    const size_t floats = network->shape.size + states;
    network->weights = aligned_alloc(CACHE_LINE, (floats + 5 * TILE) * sizeof(float));
    if (!network->weights)
        return false;
    network->head = ss_perceptron(&member->layers[member->layer_count - 1], 1);
    if (!network->head)
        return false;
    ss_network_pack(member, memset(network->weights, 0, floats * sizeof(float)));
    network->states = network->weights + network->shape.size;
    network->taps = network->states + states;
    network->hidden = network->taps + 3 * TILE;
    network->change = network->hidden + TILE;
    return true;
}

static void *open_committee(const Model *model) {
    const int count = ss_member_count(model);
    Committee *committee = calloc(1, sizeof *committee + count * sizeof(Network));
    while (committee && committee->count < count) {
        const Model member = ss_member(model, committee->count);
        if (!open_network(&committee->members[committee->count++], &member)) {
            close_committee(committee);
            return NULL;
        }
    }
    if (committee)
        committee->lag = lag_of(model);
    return committee;
}

static float *state_at(const Network *network, int step, int64_t frame) {
    return network->states + (step * KEPT_STATES + (frame & (KEPT_STATES - 1))) * network->width;
}

VECTORISED(static, apply, (const Network *network, int layer, const float *in, float floor, float *restrict out),
           (network, layer, in, floor, out)) {
    const Dense *dense = &network->shape.layers[layer];
    const float *weights = network->weights + dense->at;
    for (int t = 0; t < TILE_ROWS; t++)
        memcpy(out + t * dense->columns, weights + dense->rows * dense->columns, dense->columns * sizeof *out);
    ss_multiply_add(out, (Strided){in, dense->rows, 1}, weights, TILE_ROWS, dense->rows, dense->columns);
    for (int i = 0; i < TILE_ROWS * dense->columns; i++)
        out[i] = SS_MAX(out[i], floor);
}

VECTORISED(static, store_states, (Network * network, int step, int64_t first, int64_t end),
           (network, step, first, end)) {
    const int width = network->width;
    for (int t = 0; t < TILE_ROWS; t++) {
        float *restrict state = state_at(network, step, first + t);
        const float *change = network->change + t * width, *before = network->taps + (3 * t + 1) * width;
        const bool inside = first + t >= 0 && first + t < end;
        for (int i = 0; i < width; i++)
            state[i] = !inside ? 0 : step ? before[i] + change[i] : change[i];
    }
}

/* Takes a tile through every step and the head. Each block lags behind the one before by as far as it looks ahead. */
static void advance(Network *network, const InputTile *tile) {
    const int width = network->width;
    int64_t first = tile->first;
    apply(network, 0, tile->inputs, 0, network->change);
    store_states(network, 0, first, tile->known_frames);
    for (int step = 1; step < network->step_count; step++) {
        const int spacing = network->shape.layers[2 * step - 1].spacing;
        first -= spacing;
        for (int i = 0; i < 3 * TILE_ROWS; i++)
            memcpy(network->taps + i * width, state_at(network, step - 1, first + i / 3 + (i % 3 - 1) * spacing),
                   width * sizeof(float));
        apply(network, 2 * step - 1, network->taps, 0, network->hidden);
        apply(network, 2 * step, network->hidden, -FLT_MAX, network->change);
        store_states(network, step, first, tile->known_frames);
    }
    for (int64_t frame = SS_MAX(first, 0); frame < first + TILE_ROWS; frame++) {
        const float *logits = fann_run(network->head, state_at(network, network->step_count - 1, frame));
        memcpy(network->logits[frame % KEPT_LOGITS], logits, sizeof *network->logits);
    }
}

static void advance_member(void *user, int index) {
    Committee *committee = user;
    for (int i = 0; i < committee->waiting; i++)
        advance(&committee->members[index], &committee->tiles[i]);
}

static void add_tile(Committee *committee, const Rows *rows) {
    const int stem_rows = committee->members[0].shape.layers[0].rows;
    InputTile *tile = &committee->tiles[committee->waiting++];
    tile->first = committee->stemmed;
    tile->known_frames = rows->count;
    for (int t = 0; t < TILE_ROWS; t++) {
        float inputs[INPUT_COUNT + TILE_COLUMNS] = {0};
        if (tile->first + t < rows->count)
            ss_inputs(rows, tile->first + t, inputs);
        memcpy(tile->inputs + t * stem_rows, inputs, stem_rows * sizeof *inputs);
    }
    committee->stemmed += TILE_ROWS;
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

static Scores mean_scores(const Committee *committee, int64_t frame) {
    float logits[HEAD_OUTPUTS] = {0};
    for (const Network *member = committee->members; member < committee->members + committee->count; member++)
        for (int i = 0; i < HEAD_OUTPUTS; i++)
            logits[i] += member->logits[frame % KEPT_LOGITS][i] / (float)committee->count;
    return ss_head_scores(logits);
}

static void fill_scores(void *state, Team *team) {
    Committee *committee = state;
    if (team && committee->waiting > 1)
        ss_run_together(team, (Tasks){advance_member, committee, committee->count});
    else
        for (int i = 0; i < committee->count; i++)
            advance_member(committee, i);
    committee->waiting = 0;
    for (; committee->scored < committee->promised; committee->scored++)
        *committee->places[committee->scored % KEPT_LOGITS] = mean_scores(committee, committee->scored);
}

static bool promise_scores(void *state, const Rows *rows, Scores *scores) {
    Committee *committee = state;
    if (committee->promised >= rows->count)
        return false;
    while (committee->promised >= committee->stemmed - committee->lag) {
        if (!rows->ended && !ss_rows_reach(rows, committee->stemmed + TILE_ROWS - 1, INPUT_LOOKAHEAD))
            return false;
        if (committee->waiting == MOST_WAITING_TILES)
            fill_scores(committee, NULL);
        add_tile(committee, rows);
    }
    committee->places[committee->promised++ % KEPT_LOGITS] = scores;
    return true;
}

const Scorer NETWORK_SCORER = {open_committee, promise_scores, fill_scores, close_committee};
