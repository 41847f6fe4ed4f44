/* Adam with weight decay and a cosine schedule. */
#include "compute/vectors.h"
#include "tools/training/sampling.h"

enum { MEMBERS = 4, STATE_WIDTH = 32, STRETCHES_PER_STEP = 4, WARM_UP_STEPS = 200, ROUNDS = 8 };
static const int BLOCK_SPACINGS[] = {1, 2, 4, 8, 16, 32, 3, 1};
static const float PEAK_RATE = 4e-3f, RETRAINING_RATE = 1e-3f, ADAPTING_RATE = 1.5e-4f, WEIGHT_DECAY = 0.1f,
                   LONGEST_GRADIENT = 300;

typedef struct {
    Shape shape;
    int member, members;
    float *weights, *momentum, *variance;
    Pass *passes[STRETCHES_PER_STEP];
} Trainer;

static bool add_random_layer(Model *model, Random *random, Layer size, float gain) {
    const Layer *layer = ss_model_add_layer(model, size.inputs, size.outputs, size.spacing);
    const float reach = gain * sqrtf(6.f / (float)size.inputs);
    for (size_t i = 0; layer && i < ss_layer_size(layer); i++)
        layer->weights[i] = (i + 1) % (size.inputs + 1) ? ss_uniform(random, -reach, reach) : 0;
    return layer;
}

static bool add_random_member(Model *model, Random *random) {
    if (!add_random_layer(model, random, (Layer){INPUT_COUNT, STATE_WIDTH}, 0.7f))
        return false;
    for (size_t b = 0; b < G_N_ELEMENTS(BLOCK_SPACINGS); b++) {
        if (!add_random_layer(model, random, (Layer){3 * STATE_WIDTH, STATE_WIDTH, BLOCK_SPACINGS[b]}, 1))
            return false;
        if (!add_random_layer(model, random, (Layer){STATE_WIDTH, STATE_WIDTH}, 0.2f))
            return false;
    }
    if (!add_random_layer(model, random, (Layer){STATE_WIDTH, HEAD_OUTPUTS}, 0.1f))
        return false;
    float(*head)[STATE_WIDTH + 1] = (void *)model->layers[model->layer_count - 1].weights;
    head[HEAD_CUT][STATE_WIDTH] = -4;
    head[HEAD_GRADUAL][STATE_WIDTH] = -2;
    return true;
}

/* A stored stem takes the inputs as they are; while it learns, it takes them less their mean and scaled. */
static void convert_stem(const Layer *stem, const InputSummary *summary, bool to_stored) {
    for (float *neuron = stem->weights; neuron < stem->weights + ss_layer_size(stem); neuron += stem->inputs + 1)
        for (int i = 0; i < stem->inputs; i++) {
            const float stored = to_stored ? neuron[i] * summary->scale[i] : neuron[i];
            neuron[stem->inputs] += (to_stored ? -stored : stored) * summary->mean[i];
            neuron[i] = to_stored ? stored : stored / summary->scale[i];
        }
}

VECTORISED(static, update, (const Trainer *trainer, int step, float rate, float decay), (trainer, step, rate, decay)) {
    enum { LANES = 16 };
    float *restrict weights = trainer->weights, *restrict momentum = trainer->momentum,
                    *restrict variance = trainer->variance;
    float *restrict gradient = trainer->passes[0]->gradient;
    const size_t size = trainer->shape.size;
    for (int p = 1; p < STRETCHES_PER_STEP; p++)
        for (size_t i = 0; i < size; i++)
            gradient[i] += trainer->passes[p]->gradient[i];
    float lanes[LANES] = {0}, squares = 1e-9f;
    for (size_t i = 0; i < size; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += gradient[i + lane] * gradient[i + lane];
    for (int lane = 0; lane < LANES; lane++)
        squares += lanes[lane];
    const float clip = fminf(1, LONGEST_GRADIENT / sqrtf(squares)), unbias = 1 / (1 - powf(0.99f, (float)step + 1));
    for (size_t i = 0; i < size; i++) {
        const float slope =
            gradient[i] * clip + 1e-15f; /* the addend keeps unused weights' averages from going denormal */
        momentum[i] += 0.1f * (slope - momentum[i]);
        variance[i] += 0.01f * (slope * slope - variance[i]);
        const float moved =
            weights[i] - rate * (momentum[i] / (sqrtf(variance[i] * unbias) + 1e-6f) + decay * weights[i]);
        weights[i] = fabsf(moved) < 1e-9f ? 0 : moved; /* so that the padding stays 0 */
    }
}

static float peak_rate(const Recipe *recipe) {
    if (!recipe->start)
        return PEAK_RATE;
    return recipe->retrains ? RETRAINING_RATE : ADAPTING_RATE;
}

static bool descend(const Recipe *recipe, Trainer *trainer, Sampling *sampling, int input_count, Random *random,
                    shotseg_error *error) {
    int64_t frames = 0;
    for (size_t i = 0; i < sampling->examples->len; i++)
        frames += ((const Example *)sampling->examples->pdata[i])->frames;
    const int steps = (int)MAX(recipe->epochs * frames / EDIT_FRAMES / STRETCHES_PER_STEP, 1);
    for (int step = 0; step < steps; step++) {
        const uint64_t seed = ss_random(random);
        SampledStretch stretches[STRETCHES_PER_STEP];
#pragma omp parallel for schedule(dynamic) num_threads(MIN(recipe->threads, STRETCHES_PER_STEP))
        for (int p = 0; p < STRETCHES_PER_STEP; p++) {
            stretches[p] =
                ss_sample_stretch(sampling, ss_random_for(seed, p), &trainer->shape, input_count, trainer->passes[p]);
            ss_backpropagate(&trainer->shape, trainer->weights, trainer->passes[p]);
        }
        for (int p = 0; p < STRETCHES_PER_STEP; p++)
            ss_mine_false_alarms(sampling, stretches[p], &trainer->shape, trainer->passes[p]);
        if ((step + 1) % (steps / ROUNDS + 1) == 0)
            ss_begin_round(sampling);
        const float warmth = fminf(1, (float)(step + 1) / (float)MIN(WARM_UP_STEPS, steps / 8 + 1));
        const float share = warmth * (1 + cosf((float)M_PI * (float)step / (float)steps)) / 2;
        update(trainer, step, share * peak_rate(recipe), ss_adapts(recipe) ? 0 : WEIGHT_DECAY);
        if (!ss_training_progress(recipe, "steps", (int64_t)trainer->member * steps + step + 1,
                                  (int64_t)trainer->members * steps, error))
            return false;
    }
    return true;
}

static bool fit_member(const Recipe *recipe, Sampling *sampling, const Model *model, int index, Random *random,
                       shotseg_error *error) {
    Model member = ss_member(model, index);
    if (recipe->start)
        convert_stem(member.layers, &sampling->summary, false);
    Trainer trainer = {ss_network_shape(&member), index, ss_member_count(model)};
    trainer.weights = g_aligned_alloc0(3 * trainer.shape.size, sizeof(float), 64);
    trainer.momentum = trainer.weights + trainer.shape.size;
    trainer.variance = trainer.momentum + trainer.shape.size;
    for (int p = 0; p < STRETCHES_PER_STEP; p++)
        trainer.passes[p] = ss_pass_new(&trainer.shape);
    ss_network_pack(&member, trainer.weights);
    const bool done = descend(recipe, &trainer, sampling, member.layers[0].inputs, random, error);
    ss_network_unpack(trainer.weights, &member);
    convert_stem(member.layers, &sampling->summary, true);
    for (int p = 0; p < STRETCHES_PER_STEP; p++)
        g_aligned_free(trainer.passes[p]);
    g_aligned_free(trainer.weights);
    return done;
}

bool ss_fit_network(const Recipe *recipe, const GPtrArray *examples, Model *model, shotseg_error *error) {
    Random random = ss_random_for(recipe->seed, UINT64_MAX);
    for (int i = 0; !recipe->start && i < MEMBERS; i++)
        if (!add_random_member(model, &random))
            return ss_out_of_memory(error);
    Sampling sampling;
    ss_sampling_open(&sampling, examples);
    bool fitted = true;
    for (int i = 0; fitted && i < ss_member_count(model); i++)
        fitted = fit_member(recipe, &sampling, model, i, &random, error);
    ss_sampling_close(&sampling);
    return fitted;
}
