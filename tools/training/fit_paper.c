/* FANN's incremental backpropagation, on frames drawn by our own seeded generator. */
#include "base/error.h"
#include "base/random.h"
#include "classifier/networks/paper.h"
#include "classifier/networks/perceptron.h"
#include "tools/training/edits/edit.h"
#include "tools/training/fit.h"

typedef struct {
    int first_input, inputs, hidden;
    bool cuts;
    float rate;
} PaperNetwork;

static const PaperNetwork NETWORKS[] = {{0, CUT_INPUTS, CUT_HIDDEN, true, 0.1f},
                                        {CUT_INPUTS, GRADUAL_INPUTS, GRADUAL_HIDDEN, false, 0.02f}};

static bool add_random_layer(Model *model, Random *random, int inputs, int outputs) {
    const Layer *layer = ss_model_add_layer(model, inputs, outputs, 0);
    for (size_t i = 0; layer && i < ss_layer_size(layer); i++)
        layer->weights[i] = ss_uniform(random, -1, 1) / sqrtf((float)inputs);
    return layer;
}

static void train_epoch(struct fann *fann, const PaperNetwork *network, const GPtrArray *examples,
                        Target (*targets)[EDIT_FRAMES], Random *random) {
    for (size_t step = 0; step < (size_t)examples->len * EDIT_FRAMES; step++) {
        const int index = ss_between(random, 0, (int)examples->len - 1);
        const Example *example = examples->pdata[index];
        const int frame = ss_between(random, 0, MIN(example->frames, EDIT_FRAMES) - 1);
        const Target *target = &targets[index][frame];
        if ((network->cuts ? target->cut_weight : target->gradual_weight) == 0)
            continue;
        float inputs[PAPER_INPUTS];
        for (int i = 0; i < network->inputs; i++)
            inputs[i] = (float)example->inputs[frame * PAPER_INPUTS + network->first_input + i] * INPUT_UNIT;
        const float wanted = network->cuts ? target->cut : target->gradual;
        fann_train(fann, inputs, (float[]){wanted, 1 - wanted});
    }
}

static bool fit(const Recipe *recipe, const PaperNetwork *network, const GPtrArray *examples,
                Target (*targets)[EDIT_FRAMES], Model *model, shotseg_error *error) {
    Random random = ss_random_for(recipe->seed, UINT64_MAX - network->cuts);
    const Layer *layers = &model->layers[network->cuts ? 0 : 2];
    if (!recipe->start && !add_random_layer(model, &random, network->inputs, network->hidden))
        return ss_out_of_memory(error);
    if (!recipe->start && !add_random_layer(model, &random, network->hidden, PAPER_OUTPUTS))
        return ss_out_of_memory(error);
    struct fann *fann = ss_perceptron(layers, 2);
    if (!fann)
        return ss_out_of_memory(error);
    fann_set_training_algorithm(fann, FANN_TRAIN_INCREMENTAL);
    fann_set_train_error_function(fann, FANN_ERRORFUNC_LINEAR);
    bool continuing = true;
    for (int epoch = 0; continuing && epoch < recipe->epochs; epoch++) {
        fann_set_learning_rate(fann,
                               network->rate * (recipe->start ? 0.1f : 1) * (1 - (float)epoch / (float)recipe->epochs));
        train_epoch(fann, network, examples, targets, &random);
        continuing = ss_training_progress(recipe, "epochs", epoch + 1, recipe->epochs, error);
    }
    memcpy(layers[0].weights, fann->weights, ss_layer_size(&layers[0]) * sizeof(float));
    memcpy(layers[1].weights, fann->weights + ss_layer_size(&layers[0]), ss_layer_size(&layers[1]) * sizeof(float));
    ss_perceptron_free(fann);
    return continuing;
}

bool ss_fit_paper(const Recipe *recipe, const GPtrArray *examples, Model *model, shotseg_error *error) {
    g_autofree Target(*targets)[EDIT_FRAMES] = g_malloc_n(examples->len, sizeof *targets);
    for (size_t i = 0; i < examples->len; i++)
        ss_targets(examples->pdata[i], 0, EDIT_FRAMES, false, targets[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(NETWORKS); i++)
        if (!fit(recipe, &NETWORKS[i], examples, targets, model, error))
            return false;
    return true;
}
