/* Decoding a storyboard's stills, a sheet's worth at a time, with a reader for each thread. */
#include "decode/frame_times.h"
#include "export/storyboard/board.h"
#include "export/storyboard/early_stills.h"
#include "export/storyboard/storyboard_tags.h"
#include "result/shots.h"
#include "vision/pictures.h"

#include <omp.h>

enum { MEASURED_SIDE = 256 };

typedef struct {
    Reader reader;
    Display display, small_display;
} StillMaker;

typedef struct {
    Board *board;
    StillMaker *workers;
    int worker_count, decoder_threads;
    Bitmap tiles[TILES_PER_SHEET];
    size_t done;
    bool failed;
    shotseg_error *error;
} StillWork;

bool ss_plan_board(Board *board, FrameLog *own_log, shotseg_error *error) {
    const shotseg_result *result = board->result;
    if (!ss_log_covers(board->log, result)) {
        board->log = own_log;
        if (!ss_log_result_times(own_log, result, &board->settings->watch, error))
            return false;
    }
    if (!ss_plan_stills(&board->stills, result, board->log, SS_CLAMP(board->settings->stills, 1, MAX_STILLS)))
        return ss_out_of_memory(error);
    ss_prefer_faces(&board->stills, result);
    for (size_t i = 0; i < board->stills.count; i++) {
        Still *still = &board->stills.items[i];
        const int64_t clean = ss_shot_interior(result, still->shot).start.frame;
        if (board->settings->place == STILL_FIRST && still->number == 1)
            still->candidates[0] = SS_MIN(clean, still->candidates[0]);
        else if (board->settings->denoise) /* comparing candidates first would mean decoding them twice */
            still->candidates[0] = still->candidates[still->candidate_count / 2];
        else
            continue;
        still->candidate_count = 1;
    }
    ss_take_chosen_stills(&board->stills, result);
    if (!board->stills.count)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: there is no shot to show", result->video.path);
    return true;
}

static bool go_to(const Board *board, Reader *reader, int64_t frame, shotseg_error *error) {
    return ss_go_to_frame(reader, board->log, &board->result->video, frame, error);
}

static bool measure(const Board *board, StillMaker *worker, FrameNote *note, shotseg_error *error) {
    Bitmap small;
    if (!ss_display_frame(&worker->small_display, worker->reader.frame, &board->result->video, MEASURED_SIDE,
                          MEASURED_SIDE, &small, error))
        return false;
    *note = ss_measure_picture(&small);
    ss_bitmap_free(&small);
    return true;
}

/* The best of the still's candidates, as a new picture. */
static bool decode_candidates(const Board *board, StillMaker *worker, const Still *still, AVFrame **frames,
                              FrameNote *notes, shotseg_error *error) {
    for (int i = 0; i < still->candidate_count; i++) {
        if (!go_to(board, &worker->reader, still->candidates[i], error))
            return false;
        frames[i] = av_frame_clone(worker->reader.frame);
        if (!frames[i])
            return ss_out_of_memory(error);
        if (still->candidate_count == 1) /* there is nothing to compare it with */
            break;
        if (!measure(board, worker, &notes[i], error))
            return false;
    }
    return true;
}

/* The best of the still's candidates, as a new picture. */
static bool take_picture(const Board *board, StillMaker *worker, Still *still, Bitmap *picture, shotseg_error *error) {
    AVFrame *frames[MAX_CANDIDATES] = {0};
    FrameNote notes[MAX_CANDIDATES] = {0};
    bool taken = decode_candidates(board, worker, still, frames, notes, error);
    if (taken) {
        const int best = ss_best_candidate(notes, still->candidate_count), size = board->settings->size;
        still->position = ss_log_position(board->log, &board->result->video, still->candidates[best]);
        taken = ss_display_frame(&worker->display, frames[best], &board->result->video, size, size, picture, error);
    }
    for (int i = 0; i < MAX_CANDIDATES; i++)
        av_frame_free(&frames[i]);
    return taken;
}

/* Merges the frames around a still, for --denoise. It stops at transitions, and halfway to the shot's other stills. */
static bool merge_picture(const Board *board, StillMaker *worker, Still *still, Bitmap *picture, shotseg_error *error) {
    const StoryboardSettings *settings = board->settings;
    const shotseg_span interior = ss_shot_interior(board->result, still->shot);
    const int64_t frame = still->candidates[0];
    int64_t start = SS_MIN(interior.start.frame, frame), end = SS_MAX(interior.end.frame, frame + 1);
    if (still->number > 1)
        start = SS_MIN((still[-1].candidates[0] + frame) / 2 + 1, frame);
    if (still + 1 < board->stills.items + board->stills.count && still[1].shot == still->shot)
        end = SS_MAX((frame + still[1].candidates[0]) / 2, frame) + 1;
    const int count = (int)SS_MIN(settings->denoise, end - start);
    const int64_t first = SS_CLAMP(frame - count / 2, start, end - count);
    still->position = ss_log_position(board->log, &board->result->video, frame);
    shotseg_options serial = settings->hardware;
    serial.threads = 1; /* each still has a thread already */
    if (!go_to(board, &worker->reader, first, error))
        return false;
    Stack stack = {0};
    bool merged = ss_stack_frames(&stack, count, &worker->reader, settings->size, error);
    if (merged) {
        const int reference = SS_MIN((int)(frame - first), stack.count - 1);
        merged = ss_merged_still(&serial, FUSION_DEFAULTS, &stack, reference, picture, error);
    }
    free(stack.pixels);
    return merged;
}

static bool make_picture(const Board *board, StillMaker *worker, Still *still, Bitmap *picture, shotseg_error *error) {
    if (board->settings->denoise)
        return merge_picture(board, worker, still, picture, error);
    return take_picture(board, worker, still, picture, error);
}

static void close_worker(StillMaker *worker) {
    ss_reader_close(&worker->reader);
    ss_display_free(&worker->display);
    ss_display_free(&worker->small_display);
}

/* Where ss_each_still sends its stills. */
typedef struct {
    bool encode;
    bool (*on_still)(void *user, const shotseg_still *still);
    void *user;
} StillReceiver;

static bool send_picture(const StillReceiver *receiver, const Still *still, const Bitmap *picture, ImageFormat format,
                         shotseg_error *error) {
    shotseg_still sent = {still->position, still->shot, picture->width, picture->height, picture->pixels};
    g_autoptr(GBytes) file = NULL;
    if (receiver->encode) {
        file = ss_encode_image(picture, format, error);
        if (!file)
            return false;
        sent.file = g_bytes_get_data(file, &sent.file_size);
    }
    if (!receiver->on_still(receiver->user, &sent))
        return ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled");
    return true;
}

static bool send_stills(Board *board, StillMaker *worker, const StillReceiver *receiver, shotseg_error *error) {
    const StoryboardSettings *settings = board->settings;
    if (!ss_reader_open_video(&worker->reader, &board->result->video, settings->hardware.threads, error))
        return false;
    for (size_t i = 0; i < board->stills.count; i++) {
        if (!ss_progress(&settings->watch, (int64_t)i, (int64_t)board->stills.count, error))
            return false;
        Still *still = &board->stills.items[i];
        Bitmap picture = {0};
        bool sent = make_picture(board, worker, still, &picture, error);
        if (sent)
            sent = send_picture(receiver, still, &picture, settings->format, error);
        ss_bitmap_free(&picture);
        if (!sent)
            return false;
    }
    return true;
}

bool ss_each_still(const shotseg_result *result, const StoryboardSettings *settings, bool encode,
                   bool (*on_still)(void *user, const shotseg_still *still), void *user, shotseg_error *error) {
    Board board = {result, settings, &result->log};
    FrameLog own_log = {0};
    StillMaker worker = {0};
    bool sent = ss_plan_board(&board, &own_log, error);
    if (sent)
        sent = send_stills(&board, &worker, &(StillReceiver){encode, on_still, user}, error);
    close_worker(&worker);
    free(board.stills.items);
    ss_log_free(&own_log);
    return sent;
}

static uint32_t mean_colour(const Bitmap *picture) {
    const size_t count = (size_t)picture->width * picture->height;
    size_t sums[3] = {0};
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            sums[c] += picture->pixels[3 * i + c];
    return count ? (uint32_t)(sums[0] / count << 16 | sums[1] / count << 8 | sums[2] / count) : 0;
}

static bool obtain_image(const StillWork *work, StillMaker *worker, Still *still, StillImage *image,
                         shotseg_error *error) {
    const Board *board = work->board;
    const StoryboardSettings *settings = board->settings;
    if (ss_early_still(board->result, settings, still->candidates[0], image)) {
        still->position = ss_log_position(board->log, &board->result->video, still->candidates[0]);
        return true;
    }
    const bool reader_is_open = worker->reader.frame != NULL;
    if (!reader_is_open) {
        if (!ss_reader_open_video(&worker->reader, &board->result->video, work->decoder_threads, error))
            return false;
    }
    Bitmap picture = {0};
    bool made = make_picture(board, worker, still, &picture, error);
    if (made)
        made = ss_still_image(&picture, settings->format, image, error);
    ss_bitmap_free(&picture);
    return made;
}

static bool make_still(StillWork *work, StillMaker *worker, size_t index, shotseg_error *error) {
    Board *board = work->board;
    Still *still = &board->stills.items[index];
    StillImage image = {0};
    g_autofree char *name = ss_still_name(board, still);
    bool made = obtain_image(work, worker, still, &image, error);
    if (made)
        made = ss_folder_write(&board->folder, name, g_bytes_get_data(image.file, NULL), g_bytes_get_size(image.file),
                               error);
    still->width = image.width;
    still->height = image.height;
    still->colour = mean_colour(&image.tile);
    work->tiles[index % TILES_PER_SHEET] = image.tile;
    g_bytes_unref(image.file);
    return made;
}

/* A run is a series of stills with no keyframe between them. Seeking would not help there, so one thread makes them
 * all. */
static bool starts_run(const Board *board, size_t index) {
    if (index == 0)
        return true;
    const Still *still = &board->stills.items[index], *previous = still - 1;
    for (int64_t frame = still->candidates[0]; frame > previous->candidates[previous->candidate_count - 1]; frame--)
        if (ss_log_note(board->log, frame)->keyframe)
            return true;
    return false;
}

/* Keeps the first error of all the threads. */
static void note_failure(StillWork *work, const shotseg_error *error) {
#pragma omp critical
    {
        if (!work->failed && work->error)
            *work->error = *error;
        work->failed = true;
    }
}

/* False if this thread or another has failed. */
static bool make_still_on_thread(StillWork *work, size_t index) {
    bool failed;
    size_t done;
#pragma omp critical
    {
        failed = work->failed;
        done = work->done++;
    }
    if (failed)
        return false;
    const int thread = omp_get_thread_num();
    /* Progress may be reported only on the caller's thread. */
    const Progress *watch = thread == 0 ? &work->board->settings->watch : NULL;
    shotseg_error error;
    bool made = ss_progress(watch, (int64_t)done, (int64_t)work->board->stills.count, &error);
    if (made)
        made = make_still(work, &work->workers[thread], index, &error);
    if (!made)
        note_failure(work, &error);
    return made;
}

static void make_run(StillWork *work, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (i > first && starts_run(work->board, i))
            return;
        if (!make_still_on_thread(work, i))
            return;
    }
}

static bool make_sheet(StillWork *work, size_t sheet) {
    const size_t first = sheet * TILES_PER_SHEET, end = SS_MIN(first + TILES_PER_SHEET, work->board->stills.count);
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(work->worker_count)
    for (size_t i = first; i < end; i++)
        if (i == first || starts_run(work->board, i))
            make_run(work, i, end);
    bool made = !work->failed;
    if (made)
        made = ss_write_contact_sheet(work->board, sheet, work->tiles, end - first, work->error);
    for (size_t i = 0; i < TILES_PER_SHEET; i++)
        ss_bitmap_free(&work->tiles[i]);
    return made;
}

/* Where there are many runs and the video can seek, each thread gets its own reader. Otherwise all the threads go to
 * one decoder. */
static bool share_threads(StillWork *work, int threads) {
    const Board *board = work->board;
    size_t runs = 0;
    for (size_t i = 0; i < board->stills.count; i++)
        runs += starts_run(board, i);
    work->worker_count = (int)SS_CLAMP(runs / SS_MAX(ss_sheet_count(board), 1), 1, (size_t)threads);
    work->decoder_threads = threads / work->worker_count;
    Reader *first = &work->workers[0].reader;
    if (!ss_reader_open_video(first, &board->result->video, work->decoder_threads, work->error))
        return false;
    if (!first->seekable && work->worker_count > 1) {
        ss_reader_close(first);
        work->worker_count = 1;
        work->decoder_threads = threads;
    }
    return true;
}

bool ss_write_stills(Board *board, shotseg_error *error) {
    const int threads = SS_MIN(board->settings->hardware.threads, TILES_PER_SHEET);
    g_autofree StillMaker *workers = g_new0(StillMaker, threads);
    StillWork work = {board, workers, .error = error};
    bool going = share_threads(&work, threads);
    for (size_t sheet = 0; going && sheet < ss_sheet_count(board); sheet++)
        going = make_sheet(&work, sheet);
    for (int i = 0; i < threads; i++)
        close_worker(&workers[i]);
    return going;
}
