#include "classifier/networks/inputs.h"
#include "compute/vectors.h"
#include "tests/support/test.h"
#include "tools/training/backprop.h"

/* Of widths that fill no whole tile. */
static Model random_model(Random *random, int members) {
    static const Layer sizes[] = {{INPUT_COUNT, 40},      {120, 24, 2}, {24, 40},
                                  {120, 70, MAX_SPACING}, {70, 40},     {40, HEAD_OUTPUTS}};
    Model model = {0};
    for (size_t i = 0; i < members * SS_COUNT(sizes); i++) {
        const Layer size = sizes[i % SS_COUNT(sizes)],
                    *layer = ss_model_add_layer(&model, size.inputs, size.outputs, size.spacing);
        require(layer);
        for (size_t j = 0; j < ss_layer_size(layer); j++)
            layer->weights[j] = ss_uniform(random, -0.1f, 0.1f);
    }
    require(ss_network_fits(&model));
    return model;
}

static void the_gradient_is_the_slope_of_the_loss(void **state) {
    (void)state;
    Random random = {1};
    Model model = random_model(&random, 1);
    const Shape shape = ss_network_shape(&model);
    g_autofree float *weights = g_new0(float, shape.size);
    ss_network_pack(&model, weights);
    Pass *pass = ss_pass_new(&shape);
    for (int t = 0; t < EDIT_FRAMES; t++) {
        for (int i = 0; i < INPUT_COUNT; i++)
            pass->inputs[t * shape.layers[0].rows + i] = ss_uniform(&random, -1, 1);
        pass->targets[t] = (Target){t % 9 == 0, 1, t % 50 < 10, 1, t % 50 < 10 ? t % GRADUAL_TYPES : -1};
    }
    pass->frames = EDIT_FRAMES; /* what this leaves behind must not matter */
    ss_backpropagate(&shape, weights, pass);
    pass->frames = 131;
    ss_backpropagate(&shape, weights, pass);
    g_autofree float *gradient = g_memdup2(pass->gradient, shape.size * sizeof(float));

    /* A step along the gradient of each layer in turn. */
    for (int layer = 0; layer < shape.count; layer++) {
        const size_t from = shape.layers[layer].at,
                     to = layer + 1 < shape.count ? shape.layers[layer + 1].at : shape.size;
        double squares = 0, losses[2];
        for (size_t i = from; i < to; i++)
            squares += (double)gradient[i] * gradient[i];
        for (int side = 0; side < 2; side++) {
            g_autofree float *moved = g_memdup2(weights, shape.size * sizeof(float));
            for (size_t i = from; i < to; i++)
                moved[i] += (float)((side ? 0.25 : -0.25) / squares * gradient[i]);
            losses[side] = ss_backpropagate(&shape, moved, pass);
        }
        assert_float_equal(losses[1] - losses[0], 0.5, 0.015);
    }
    g_aligned_free(pass);
    ss_model_free(&model);
}

/* Scores `frames` random rows as they come, and leaves their inputs in the pass. */
static void score(const Model *model, int frames, Pass *pass, Scores *scores) {
    Random random = {frames};
    g_autofree Rows *rows = g_new0(Rows, 1);
    rows->profile = ss_profile(SHOTSEG_PROFILE_DEFAULT);
    void *network = NETWORK_SCORER.open(model);
    const Model member = ss_member(model, 0);
    const int stem_rows = ss_network_shape(&member).layers[0].rows;
    int scored = 0;
    for (int described = 0; !rows->ended;) {
        Row row = {.frame.points = ss_between(&random, 0, 2000)};
        row.pairs[ss_between(&random, 0, MAX_DISTANCES - 1)].luma = ss_between(&random, 0, 90000);
        ss_rows_add(rows, &row);
        rows->ended = rows->count == frames;
        for (; ss_rows_reach(rows, described, INPUT_LOOKAHEAD); described++)
            ss_inputs(rows, described, pass->inputs + described * stem_rows);
        while (NETWORK_SCORER.next(network, rows, &scores[scored]))
            scored++;
    }
    assert_int_equal(scored, frames);
    NETWORK_SCORER.fill(network, NULL);
    NETWORK_SCORER.close(network);
}

static void detection_runs_what_was_trained_on_any_vectors(void **state) {
    (void)state;
    Model model = random_model(&(Random){2}, 1);
    const Shape shape = ss_network_shape(&model);
    g_autofree float *weights = g_new0(float, shape.size);
    ss_network_pack(&model, weights);
    Pass *pass = ss_pass_new(&shape);
    static const int lengths[] = {EDIT_FRAMES - 1, 1, 8, 45};
    for (size_t i = 0; i < SS_COUNT(lengths); i++) {
        Scores scores[EDIT_FRAMES] = {{0}}, narrower[EDIT_FRAMES] = {{0}};
        score(&model, pass->frames = lengths[i], pass, scores);
        ss_backpropagate(&shape, weights, pass);
        for (int t = 0; t < pass->frames; t++) {
            const Scores wanted = ss_head_scores(ss_pass_logits(&shape, pass, t));
            assert_float_equal(scores[t].cut, wanted.cut, 1e-5);
            assert_float_equal(scores[t].types[3], wanted.types[3], 1e-5);
        }
        const Vectors widest = ss_vectors;
        while (ss_vectors > VECTORS_BASELINE) {
            ss_vectors--;
            score(&model, pass->frames, pass, narrower);
            for (int t = 0; t < pass->frames; t++)
                assert_memory_equal(&scores[t], &narrower[t], offsetof(Scores, lasting));
        }
        ss_vectors = widest;
    }
    g_aligned_free(pass);
    ss_model_free(&model);
}

static void a_model_gives_the_mean_of_its_members_logits(void **state) {
    (void)state;
    enum { MEMBERS = 3, FRAMES = 150 };
    Model model = random_model(&(Random){3}, MEMBERS);
    assert_int_equal(ss_member_count(&model), MEMBERS);
    const Model first = ss_member(&model, 0);
    const Shape shape = ss_network_shape(&first);
    Pass *pass = ss_pass_new(&shape);
    Scores scores[FRAMES] = {{0}};
    float sums[FRAMES] = {0};
    for (int i = 0; i < MEMBERS; i++) {
        const Model member = ss_member(&model, i);
        score(&member, FRAMES, pass, scores);
        for (int t = 0; t < FRAMES; t++)
            sums[t] += ss_logit(scores[t].cut);
    }
    score(&model, FRAMES, pass, scores);
    for (int t = 0; t < FRAMES; t++)
        assert_float_equal(ss_logit(scores[t].cut), sums[t] / MEMBERS, 1e-4);
    model.layers[model.layer_count - 3].spacing--;
    assert_false(ss_network_fits(&model));
    g_aligned_free(pass);
    ss_model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_gradient_is_the_slope_of_the_loss),
                                       cmocka_unit_test(a_model_gives_the_mean_of_its_members_logits),
                                       cmocka_unit_test(detection_runs_what_was_trained_on_any_vectors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
