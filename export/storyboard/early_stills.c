/* No failure here is an error: the still is then simply decoded again when the storyboard is written. */
#include "export/storyboard/early_stills.h"

#include "base/output/staging.h"
#include "export/storyboard/still_choice.h"
#include "result/shots.h"

#include <unistd.h>

enum { SMALL_FRAME = 1280 * 720, LARGEST_SHRUNK_SIDE = 1280, MOST_HELD = 48, MOST_STORED_BYTES = 1 << 30 };

/* A small frame is kept as it is, which costs nothing. A large one is shrunk at once, to save memory. */
typedef struct {
    AVFrame *frame;
    Bitmap picture;
} StillCandidate;

typedef struct {
    int64_t frame;
    AVBufferRef *sample;
} HeldCandidate;

/* Where a still lies in the store's file: the encoded image at `offset`, followed by the tile's pixels. */
typedef struct {
    int64_t frame, offset;
    size_t file_bytes;
    int width, height, tile_width, tile_height;
} StoredStill;

/* The finished stills, in a temporary file that the result owns. */
typedef struct {
    int size;
    ImageFormat format;
    GArray *stored; /* by rising frame */
    int file;
    int64_t bytes;
} StillStore;

typedef struct {
    const StoryboardSettings *settings;
    const shotseg_result *result;
    FrameLog *log;
    GArray *held; /* by rising frame */
    StillStore *store;
} EarlyStills;

static void release_held(void *held) {
    av_buffer_unref(&((HeldCandidate *)held)->sample);
}

static void free_store(void *store, uint8_t *data) {
    (void)data;
    g_array_unref(((StillStore *)store)->stored);
    if (((StillStore *)store)->file >= 0)
        close(((StillStore *)store)->file);
    g_free(store);
}

static bool open_early(void *state, const void *settings, const Observation *job, shotseg_error *error) {
    EarlyStills *early = state;
    *early = (EarlyStills){settings, job->result, &job->result->log, g_array_new(FALSE, FALSE, sizeof(HeldCandidate)),
                           g_new(StillStore, 1)};
    g_array_set_clear_func(early->held, release_held);
    *early->store = (StillStore){early->settings->size, early->settings->format,
                                 g_array_new(FALSE, FALSE, sizeof(StoredStill)), ss_nameless_file()};
    job->result->early_stills =
        av_buffer_create((uint8_t *)early->store, sizeof(StillStore), free_store, early->store, 0);
    if (!job->result->early_stills) {
        free_store(early->store, NULL);
        return ss_out_of_memory(error);
    }
    return true;
}

static void close_early(void *state) {
    g_array_unref(((EarlyStills *)state)->held);
}

/* Samples one frame in a few, and fewer of large frames, to save memory. Keyframes are quick to decode again. */
static bool wants(void *state, const Stamp *stamp) {
    const shotseg_video *video = &((EarlyStills *)state)->result->video;
    const int64_t pixels = (int64_t)video->width * video->height;
    int interval = 2;
    if (pixels > 1280L * 720)
        interval = 8;
    else if (pixels > 720L * 576)
        interval = 4;
    return !stamp->keyframe && stamp->packet % interval == 0;
}

static void free_sample(void *sample, uint8_t *data) {
    (void)data;
    av_frame_free(&((StillCandidate *)sample)->frame);
    ss_bitmap_free(&((StillCandidate *)sample)->picture);
    g_free(sample);
}

static bool shrink_frame(const EarlyStills *early, const AVFrame *frame, StillCandidate *sample) {
    const int size = early->settings->size;
    Display display = {0};
    const bool shown = ss_display_frame(&display, frame, &early->result->video, size, size, &sample->picture, NULL);
    ss_display_free(&display);
    return shown;
}

static bool fill_sample(const EarlyStills *early, const AVFrame *frame, StillCandidate *sample) {
    if (frame->width * frame->height <= SMALL_FRAME) {
        sample->frame = av_frame_clone(frame);
        return sample->frame != NULL;
    }
    const int size = early->settings->size;
    if (size == 0 || size > LARGEST_SHRUNK_SIDE)
        return false;
    return shrink_frame(early, frame, sample);
}

static AVBufferRef *take(void *state, const AVFrame *frame) {
    StillCandidate *sample = g_new0(StillCandidate, 1);
    AVBufferRef *taken = NULL;
    if (fill_sample(state, frame, sample))
        taken = av_buffer_create((uint8_t *)sample, sizeof *sample, free_sample, sample, 0);
    if (!taken)
        free_sample(sample, NULL);
    return taken;
}

static int64_t held_frame(const EarlyStills *early, unsigned index) {
    return g_array_index(early->held, HeldCandidate, index).frame;
}

static int64_t log_end(const FrameLog *log) {
    return log->first + (int64_t)log->notes.count;
}

/* When a long shot has too many samples, drops the one whose neighbours are closest together. Samples that the log has
 * not reached may belong to later shots, so they stay. */
static void thin_out(EarlyStills *early) {
    unsigned logged = 0, crowded = 1;
    while (logged < early->held->len && held_frame(early, logged) < log_end(early->log))
        logged++;
    for (unsigned i = 2; i + 1 < logged; i++)
        if (held_frame(early, i + 1) - held_frame(early, i - 1) <
            held_frame(early, crowded + 1) - held_frame(early, crowded - 1))
            crowded = i;
    if (logged > MOST_HELD)
        g_array_remove_index(early->held, crowded);
}

static bool deliver(void *state, shotseg_position position, const AVBufferRef *sample, shotseg_error *error) {
    (void)error;
    EarlyStills *early = state;
    if (!sample)
        return true;
    const HeldCandidate held = {position.frame, av_buffer_ref(sample)};
    if (held.sample) {
        g_array_append_val(early->held, held);
        thin_out(early);
    }
    return true;
}

static size_t tile_bytes(const Bitmap *tile) {
    return (size_t)tile->width * tile->height * tile->channels;
}

static bool append(EarlyStills *early, const void *bytes, size_t size) {
    if (pwrite(early->store->file, bytes, size, early->store->bytes) != (ssize_t)size)
        return false;
    early->store->bytes += (int64_t)size;
    return true;
}

static void store_image(EarlyStills *early, int64_t frame, const StillImage *image) {
    const StoredStill stored = {.frame = frame,
                                .offset = early->store->bytes,
                                .file_bytes = g_bytes_get_size(image->file),
                                .width = image->width,
                                .height = image->height,
                                .tile_width = image->tile.width,
                                .tile_height = image->tile.height};
    if (!append(early, g_bytes_get_data(image->file, NULL), stored.file_bytes))
        return;
    if (!append(early, image->tile.pixels, tile_bytes(&image->tile)))
        return;
    g_array_append_val(early->store->stored, stored);
    early->log->notes.items[frame - early->log->first].ready = true;
}

static void store(EarlyStills *early, const HeldCandidate *held) {
    if (early->store->bytes >= MOST_STORED_BYTES)
        return;
    StillCandidate *sample = (StillCandidate *)held->sample->data;
    if (sample->frame) {
        if (!shrink_frame(early, sample->frame, sample))
            return;
    }
    StillImage image = {0};
    if (ss_still_image(&sample->picture, early->settings->format, &image, NULL))
        store_image(early, held->frame, &image);
    ss_still_image_free(&image);
}

static void store_best(EarlyStills *early, FrameRange part) {
    const FrameNote standard = ss_part_standard(early->log, part);
    const HeldCandidate *best = NULL;
    double best_quality = 0;
    for (unsigned i = 0; i < early->held->len; i++) {
        const HeldCandidate *held = &g_array_index(early->held, HeldCandidate, i);
        if (held->frame < part.start || held->frame >= part.end)
            continue;
        const double quality = ss_frame_quality(early->log, part, &standard, held->frame);
        if (!best || quality > best_quality) {
            best = held;
            best_quality = quality;
        }
    }
    if (best)
        store(early, best);
}

static bool end_shot(void *state, size_t index, shotseg_error *error) {
    (void)error;
    EarlyStills *early = state;
    const shotseg_span interior = ss_shot_interior(early->result, index);
    const FrameRange clean = {interior.start.frame, MIN(interior.end.frame, log_end(early->log))};
    const int parts = (int)MIN(early->settings->stills, clean.end - clean.start);
    for (int i = 0; i < parts; i++)
        store_best(early, ss_part_of(clean, i, parts));
    const shotseg_transition *next = shotseg_result_transition(early->result, index);
    while (early->held->len && (!next || held_frame(early, 0) < next->end.frame))
        g_array_remove_index(early->held, 0);
    return true;
}

const Observer EARLY_STILLS_OBSERVER = {
    .state_bytes = sizeof(EarlyStills),
    .open = open_early,
    .wants = wants,
    .take = take,
    .deliver = deliver,
    .shot = end_shot,
    .close = close_early,
};

static int by_frame(const void *a, const void *b) {
    const int64_t left = ((const StoredStill *)a)->frame, right = ((const StoredStill *)b)->frame;
    return (left > right) - (left < right);
}

static bool read_back(const StillStore *early, void *bytes, size_t size, int64_t offset) {
    return pread(early->file, bytes, size, offset) == (ssize_t)size;
}

static bool load_image(const StillStore *early, const StoredStill *stored, StillImage *image) {
    void *bytes = g_malloc(stored->file_bytes);
    *image = (StillImage){g_bytes_new_take(bytes, stored->file_bytes), stored->width, stored->height};
    if (!read_back(early, bytes, stored->file_bytes, stored->offset))
        return false;
    if (!ss_bitmap_new(&image->tile, stored->tile_width, stored->tile_height, 3, NULL))
        return false;
    return read_back(early, image->tile.pixels, tile_bytes(&image->tile), stored->offset + (int64_t)stored->file_bytes);
}

bool ss_early_still(const shotseg_result *result, const StoryboardSettings *settings, int64_t frame,
                    StillImage *image) {
    if (!result->early_stills)
        return false;
    const StillStore *early = (const StillStore *)result->early_stills->data;
    if (early->size != settings->size || early->format != settings->format || settings->denoise)
        return false;
    unsigned index;
    if (!g_array_binary_search(early->stored, &(StoredStill){frame}, by_frame, &index))
        return false;
    if (!load_image(early, &g_array_index(early->stored, StoredStill, index), image)) {
        ss_still_image_free(image);
        return false;
    }
    return true;
}
