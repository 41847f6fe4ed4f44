#include "tools/training/examples.h"

#include "base/error.h"
#include "classifier/networks/inputs.h"
#include "classifier/networks/paper.h"
#include "compute/backend.h"
#include "tools/training/cache.h"
#include "tools/training/edits/edit.h"

#include <unistd.h>

int ss_input_count(shotseg_profile profile) {
    return profile == SHOTSEG_PROFILE_PAPER ? PAPER_INPUTS : INPUT_COUNT;
}

static void clear_example(void *item) {
    g_clear_pointer(&((Example *)item)->labels, g_array_unref);
}

SmallVideo ss_small_video(const Recipe *recipe, const Footage *footage) {
    return (SmallVideo){ss_recipe_profile(recipe), ss_cached_picture(footage->analysed, footage->frames, 0),
                        (const double *)g_mapped_file_get_contents(footage->times), footage->frames};
}

typedef struct {
    void *backend;
    FILE *stream;
    GArray *first_frames; /* an int32_t for each step so far */
    shotseg_error *error;
    bool backend_failed;
} RowWriter;

/* One step at a time, so that what is compared is still in the processor's cache. */
static bool write_row(void *user, const uint8_t *pixels, const StepFacts *step) {
    RowWriter *writer = user;
    Row row;
    writer->backend_failed = !OMP_BACKEND.measure(writer->backend, writer->first_frames->len,
                                                  &(Picture){(uint8_t *)pixels}, 1, &row, writer->error);
    if (writer->backend_failed)
        return false;
    row.frame.milliseconds = step->milliseconds;
    fwrite(&row, sizeof row, 1, writer->stream);
    const int32_t first_frame = step->context ? CONTEXT_STEP : (int32_t)step->first_frame;
    g_array_append_val(writer->first_frames, first_frame);
    return true;
}

static bool write_steps(const SmallVideo *video, FILE *stream, shotseg_error *error) {
    void *backend = OMP_BACKEND.open(&(BackendSettings){video->profile, .threads = 1}, error);
    if (!backend)
        return false;
    g_autoptr(GArray) first_frames = g_array_new(FALSE, FALSE, sizeof(int32_t));
    RowWriter writer = {backend, stream, first_frames, error};
    const bool written = ss_visit_steps(video, (StepVisitor){.on_step = write_row, .user = &writer});
    OMP_BACKEND.close(backend);
    if (!written)
        return writer.backend_failed ? false : ss_out_of_memory(error);
    fwrite(first_frames->data, sizeof(int32_t), first_frames->len, stream);
    return true;
}

/* An entry of the cache holds each step's row, then each step's first frame, then the labels if it is of an edit, and
 * then their number. */
static bool write_entry(const Recipe *recipe, const Example *example, const SmallVideo *video, const GArray *labels,
                        shotseg_error *error) {
    OutputFile entry;
    if (!ss_cache_create(&entry, recipe->cache, example->name, error))
        return false;
    if (!write_steps(video, entry.stream, error)) {
        ss_file_discard(&entry);
        return false;
    }
    const uint64_t count = labels ? labels->len : 0;
    if (count)
        fwrite(labels->data, sizeof(Label), count, entry.stream);
    fwrite(&count, sizeof count, 1, entry.stream);
    const bool committed = ss_file_commit(&entry, error);
    ss_file_discard(&entry);
    return committed;
}

static bool read_entry(const Recipe *recipe, Example *example) {
    enum { STEP_BYTES = sizeof(Row) + sizeof(int32_t) };
    g_autoptr(GMappedFile) entry = ss_cache_find(recipe->cache, example->name);
    size_t size = entry ? g_mapped_file_get_length(entry) : 0;
    uint64_t count;
    if (size <= sizeof count)
        return false;
    const char *bytes = g_mapped_file_get_contents(entry);
    size -= sizeof count;
    memcpy(&count, bytes + size, sizeof count);
    if (count >= size / sizeof(Label))
        return false;
    size -= count * sizeof(Label);
    if (size % STEP_BYTES)
        return false;
    example->frames = (int)(size / STEP_BYTES);
    g_autoptr(GArray) drawn = g_array_append_vals(ss_labels_new(), bytes + size, count);
    const int32_t *first_frames = (const int32_t *)(bytes + example->frames * sizeof(Row));
    example->labels =
        ss_labels_in_steps(example->footage ? example->footage->labels : drawn, first_frames, example->frames);
    return true;
}

static bool measure_footage(const Recipe *recipe, const Example *example, shotseg_error *error) {
    const SmallVideo video = ss_small_video(recipe, example->footage);
    return write_entry(recipe, example, &video, NULL, error);
}

static bool draw_and_measure(const Recipe *recipe, const Example *example, const Material *material, Random random,
                             shotseg_error *error) {
    const PictureSize size = ss_profile(recipe->profile)->size;
    g_autofree uint8_t *pictures = g_try_malloc(EDIT_FRAMES * ss_picture_bytes(size));
    g_autoptr(GArray) labels = ss_labels_new();
    DrawnEdit edit = {pictures, labels};
    if (!pictures)
        return ss_out_of_memory(error);
    if (!ss_draw_edit(&random, material, size, &edit))
        return ss_fail(error, SHOTSEG_ERROR_MEMORY, "cannot draw edits: out of memory, or FFmpeg lacks MPEG-4");
    const SmallVideo video = {ss_recipe_profile(recipe), pictures, edit.times, edit.frames};
    return write_entry(recipe, example, &video, labels, error);
}

typedef struct {
    GArray *examples;
    int videos; /* these come first */
    const Material *materials;
} ExampleWork;

static bool measure(const Recipe *recipe, void *user, int index, shotseg_error *error) {
    const ExampleWork *measuring = user;
    Example *example = &g_array_index(measuring->examples, Example, index);
    const Material *material = &measuring->materials[example->part];
    const Profile *profile = ss_recipe_profile(recipe);
    const Random random = ss_random_for(recipe->seed, (uint64_t)example->part << 32 | example->number);
    snprintf(example->name, sizeof example->name, "%s.%s-%s%s.%" G_GINT64_MODIFIER "x.steps",
             example->footage ? example->footage->fingerprint : material->digest, shotseg_version(), profile->name,
             profile->box_window ? "-box" : "", example->footage ? 0 : random.state);
    if (read_entry(recipe, example))
        return true;
    if (example->footage && !measure_footage(recipe, example, error))
        return false;
    if (!example->footage && !draw_and_measure(recipe, example, material, random, error))
        return false;
    if (!read_entry(recipe, example))
        return ss_out_of_memory(error);
    return true;
}

/* Each part gets a share of the edits that grows with the weight of its takes. A part's edits follow each other, so
 * that the pictures they are drawn from stay in memory. */
static void add_edits(GArray *examples, int count, const Material *materials, int parts) {
    double total = 0, reached = 0;
    for (int part = 0; part < parts; part++)
        total += sqrtf(materials[part].weight);
    for (int part = 0, added = 0; total > 0 && part < parts; part++) {
        reached += sqrtf(materials[part].weight);
        for (unsigned number = 0; added < lround(count * reached / total); added++, number++)
            g_array_append_vals(examples, &(Example){.part = part, .number = number}, 1);
    }
}

GArray *ss_measure_examples(const Recipe *recipe, const GPtrArray *footage, shotseg_error *error) {
    g_autoptr(GArray) examples = g_array_new(FALSE, TRUE, sizeof(Example));
    g_array_set_clear_func(examples, clear_example);
    for (size_t i = 0; i < footage->len; i++) {
        const Footage *video = footage->pdata[i];
        /* The paper's tables take too long to measure for more than validation. */
        if (recipe->profile != SHOTSEG_PROFILE_PAPER || ss_kept_out(recipe, video->part))
            g_array_append_vals(examples, &(Example){video, video->part}, 1);
    }
    const int parts = ss_part_count(recipe);
    g_autofree Material *materials = g_new(Material, parts);
    for (int part = 0; part < parts; part++) {
        materials[part] = ss_material(footage, ss_stored_size(recipe->profile), part);
        materials[part].plain = recipe->profile == SHOTSEG_PROFILE_PAPER;
    }
    ExampleWork measuring = {examples, (int)examples->len, materials};
    add_edits(examples, recipe->edits, materials, parts);
    bool measured = false;
    if ((int)examples->len == measuring.videos)
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "the videos hold no shot long enough to train on");
    else
        measured = ss_run_tasks(recipe, "examples", (int)examples->len, measure, &measuring, error);
    for (int part = 0; part < parts; part++)
        ss_material_free(&materials[part]);
    return measured ? g_steal_pointer(&examples) : NULL;
}

GMappedFile *ss_example_rows(const Recipe *recipe, const Example *example, shotseg_error *error) {
    GMappedFile *rows = ss_cache_find(recipe->cache, example->name);
    if (!rows)
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "%s/%s: cannot be read any more", recipe->cache, example->name);
    return rows;
}

static bool write_inputs(const Recipe *recipe, const Example *example, Rows *rows, FILE *stream, shotseg_error *error) {
    g_autoptr(GMappedFile) entry = ss_example_rows(recipe, example, error);
    const bool paper = recipe->profile == SHOTSEG_PROFILE_PAPER;
    const int count = ss_input_count(recipe->profile);
    rows->count = rows->ended = 0;
    for (int frame = 0; entry && frame < example->frames; frame++) {
        while (!ss_rows_reach(rows, frame, paper ? PAPER_LOOKAHEAD : INPUT_LOOKAHEAD)) {
            ss_rows_add(rows, (const Row *)g_mapped_file_get_contents(entry) + rows->count);
            rows->ended = rows->count == example->frames;
        }
        float inputs[INPUT_COUNT];
        int16_t stored[INPUT_COUNT];
        if (paper)
            ss_paper_inputs(rows, frame, inputs);
        else
            ss_inputs(rows, frame, inputs);
        for (int i = 0; i < count; i++)
            stored[i] = (int16_t)(inputs[i] / INPUT_UNIT);
        fwrite(stored, sizeof *stored, count, stream);
    }
    return entry;
}

static bool write_all_inputs(const Recipe *recipe, const GPtrArray *examples, FILE *stream, shotseg_error *error) {
    g_autofree Rows *rows = g_new0(Rows, 1);
    rows->profile = ss_profile(recipe->profile);
    for (size_t i = 0; i < examples->len; i++) {
        if (!write_inputs(recipe, examples->pdata[i], rows, stream, error))
            return false;
        if (!ss_training_progress(recipe, "inputs", (int64_t)i + 1, examples->len, error))
            return false;
    }
    return true;
}

GMappedFile *ss_examples_for_fitting(const Recipe *recipe, GPtrArray *examples, shotseg_error *error) {
    g_autofree char *name = g_strdup_printf("inputs-%d", getpid()), *path = g_build_filename(recipe->cache, name, NULL);
    OutputFile entry;
    if (!ss_cache_create(&entry, recipe->cache, name, error))
        return NULL;
    GMappedFile *inputs = NULL;
    if (write_all_inputs(recipe, examples, entry.stream, error))
        inputs = ss_cache_finish(&entry, error);
    ss_file_discard(&entry);
    unlink(path);
    for (size_t i = 0, at = 0; inputs && i < examples->len; i++) {
        Example *example = examples->pdata[i];
        example->inputs = (const int16_t *)g_mapped_file_get_contents(inputs) + at;
        at += (size_t)example->frames * ss_input_count(recipe->profile);
    }
    return inputs;
}

/* A short transition has few frames to teach with, so each counts for more. */
static void mark(const Label *label, int64_t frame, Target *target) {
    const int64_t mixed = label->first - label->last - 1;
    if (label->kind == LABEL_IGNORE) {
        target->cut_weight = target->gradual_weight = 0;
    } else if (label->kind == SHOTSEG_CUT) {
        target->cut = 1 / (float)(mixed + 1);
    } else {
        /* The hard side of a fade is a cut too, and either reading of a very short dissolve is fair. */
        target->cut_weight = label->kind == SHOTSEG_FADE || label->kind == SHOTSEG_OTHER || mixed < 3 ? 0 : 0.5f;
        if (frame == label->first)
            return;
        target->gradual = 1;
        target->gradual_weight = CLAMP(sqrtf(30 / (float)mixed), 0.7f, 3);
        target->type = label->kind == LABEL_UNTYPED ? -1 : label->kind - SHOTSEG_DISSOLVE;
    }
}

/* Labels of real video leave a frame or two of doubt at the ends of a gradual transition. */
static void doubt_ends(const Label *label, int count, Target *targets) {
    for (int side = 0; side < 2; side++)
        for (int64_t end = side ? label->first : label->last + 1, frame = MAX(end - 2, 0); frame < MIN(end + 2, count);
             frame++)
            targets[frame].gradual_weight *= 0.5f;
}

void ss_targets(const Example *example, int first, int count, bool backwards, Target *targets) {
    for (int frame = 0; frame < count; frame++)
        targets[frame] = (Target){.cut_weight = 1, .gradual_weight = 1, .type = -1};
    for (size_t i = 0; i < example->labels->len; i++) {
        const Label *given = ss_label(example->labels, i);
        const Label label = backwards ? (Label){first - given->first, first - given->last, given->kind}
                                      : (Label){given->last - first, given->first - first, given->kind};
        for (int64_t frame = MAX(label.last + 1, 0); frame <= label.first && frame < count; frame++)
            mark(&label, frame, &targets[frame]);
        if (example->footage && label.kind != SHOTSEG_CUT && label.first - label.last > 6)
            doubt_ends(&label, count, targets);
    }
}
