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
    return board->stills.count ||
           ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: there is no shot to show", result->video.path);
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
static bool take_picture(const Board *board, StillMaker *worker, Still *still, Bitmap *picture, shotseg_error *error) {
    AVFrame *frames[MAX_CANDIDATES] = {0};
    FrameNote notes[MAX_CANDIDATES] = {0};
    bool taken = true;
    for (int i = 0; i < still->candidate_count && taken; i++)
        taken = go_to(board, &worker->reader, still->candidates[i], error) &&
                ((frames[i] = av_frame_clone(worker->reader.frame)) || ss_out_of_memory(error)) &&
                (still->candidate_count == 1 || measure(board, worker, &notes[i], error));
    const int best = ss_best_candidate(notes, still->candidate_count), size = board->settings->size;
    still->position = ss_log_position(board->log, &board->result->video, still->candidates[best]);
    taken =
        taken && ss_display_frame(&worker->display, frames[best], &board->result->video, size, size, picture, error);
    for (int i = 0; i < MAX_CANDIDATES; i++)
        av_frame_free(&frames[i]);
    return taken;
}

/* The frames around a still, short of the transitions and of those that the shot's other stills take. */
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
    Stack stack = {0};
    const bool merged = go_to(board, &worker->reader, first, error) &&
                        ss_stack_frames(&stack, count, &worker->reader, settings->size, error) &&
                        ss_merged_still(&serial, FUSION_DEFAULTS, &stack, SS_MIN((int)(frame - first), stack.count - 1),
                                        picture, error);
    free(stack.pixels);
    return merged;
}

static void close_worker(StillMaker *worker) {
    ss_reader_close(&worker->reader);
    ss_display_free(&worker->display);
    ss_display_free(&worker->small_display);
}

bool ss_each_still(const shotseg_result *result, const StoryboardSettings *settings, bool encode,
                   bool (*on_still)(void *user, const shotseg_still *still), void *user, shotseg_error *error) {
    Board board = {result, settings, &result->log};
    FrameLog own_log = {0};
    StillMaker worker = {0};
    bool going = ss_plan_board(&board, &own_log, error) &&
                 ss_reader_open_video(&worker.reader, &result->video, settings->hardware.threads, error);
    for (size_t i = 0; going && i < board.stills.count; i++) {
        Still *still = &board.stills.items[i];
        Bitmap picture = {0};
        g_autoptr(GBytes) file = NULL;
        going = ss_progress(&settings->watch, (int64_t)i, (int64_t)board.stills.count, error) &&
                (settings->denoise ? merge_picture : take_picture)(&board, &worker, still, &picture, error) &&
                (!encode || (file = ss_encode_image(&picture, settings->format, error)));
        shotseg_still shown = {still->position, still->shot, picture.width, picture.height, picture.pixels};
        shown.file = file ? g_bytes_get_data(file, &shown.file_size) : NULL;
        going = going && (on_still(user, &shown) || ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled"));
        ss_bitmap_free(&picture);
    }
    close_worker(&worker);
    free(board.stills.items);
    ss_log_free(&own_log);
    return going;
}

static uint32_t mean_colour(const Bitmap *picture) {
    const size_t count = (size_t)picture->width * picture->height;
    size_t sums[3] = {0};
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            sums[c] += picture->pixels[3 * i + c];
    return count ? (uint32_t)(sums[0] / count << 16 | sums[1] / count << 8 | sums[2] / count) : 0;
}

static bool obtain_image(const StillWork *job, StillMaker *worker, Still *still, StillImage *image,
                         shotseg_error *error) {
    const Board *board = job->board;
    const StoryboardSettings *settings = board->settings;
    if (ss_early_still(board->result, settings, still->candidates[0], image)) {
        still->position = ss_log_position(board->log, &board->result->video, still->candidates[0]);
        return true;
    }
    Bitmap picture = {0};
    const bool made = (worker->reader.frame ||
                       ss_reader_open_video(&worker->reader, &board->result->video, job->decoder_threads, error)) &&
                      (settings->denoise ? merge_picture : take_picture)(board, worker, still, &picture, error) &&
                      ss_still_image(&picture, settings->format, image, error);
    ss_bitmap_free(&picture);
    return made;
}

static bool make_still(StillWork *job, StillMaker *worker, size_t index, shotseg_error *error) {
    Board *board = job->board;
    Still *still = &board->stills.items[index];
    StillImage image = {0};
    g_autofree char *name = ss_still_name(board, still);
    const bool made =
        obtain_image(job, worker, still, &image, error) &&
        ss_folder_write(&board->folder, name, g_bytes_get_data(image.file, NULL), g_bytes_get_size(image.file), error);
    still->width = image.width;
    still->height = image.height;
    still->colour = mean_colour(&image.tile);
    job->tiles[index % TILES_PER_SHEET] = image.tile;
    g_bytes_unref(image.file);
    return made;
}

/* A run is stills that are reached by decoding on from each other, so one thread makes them all. */
static bool starts_run(const Board *board, size_t index) {
    const Still *still = &board->stills.items[index];
    for (int64_t frame = still->candidates[0]; index && frame > still[-1].candidates[still[-1].candidate_count - 1];
         frame--)
        if (ss_log_note(board->log, frame)->keyframe)
            return true;
    return !index;
}

static void make_run(StillWork *job, size_t index, size_t end) {
    const int thread = omp_get_thread_num();
    shotseg_error error;
    bool going = true;
    do {
        size_t done;
#pragma omp critical
        {
            going = !job->failed;
            done = job->done++;
        }
        if (going && !((thread || ss_progress(&job->board->settings->watch, (int64_t)done,
                                              (int64_t)job->board->stills.count, &error)) &&
                       make_still(job, &job->workers[thread], index, &error))) {
#pragma omp critical
            {
                if (!job->failed && job->error)
                    *job->error = error;
                job->failed = true;
            }
        }
    } while (going && ++index < end && !starts_run(job->board, index));
}

static bool make_sheet(StillWork *job, size_t sheet) {
    const size_t first = sheet * TILES_PER_SHEET, end = SS_MIN(first + TILES_PER_SHEET, job->board->stills.count);
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(job->worker_count)
    for (size_t i = first; i < end; i++)
        if (i == first || starts_run(job->board, i))
            make_run(job, i, end);
    const bool made = !job->failed && ss_write_contact_sheet(job->board, sheet, job->tiles, end - first, job->error);
    for (size_t i = 0; i < TILES_PER_SHEET; i++)
        ss_bitmap_free(&job->tiles[i]);
    return made;
}

/* Threads go to separate readers where the video can be entered at many places, and otherwise to one decoder. */
static bool share_threads(StillWork *job, int threads) {
    const Board *board = job->board;
    size_t runs = 0;
    for (size_t i = 0; i < board->stills.count; i++)
        runs += starts_run(board, i);
    job->worker_count = (int)SS_CLAMP(runs / SS_MAX(ss_sheet_count(board), 1), 1, (size_t)threads);
    job->decoder_threads = threads / job->worker_count;
    Reader *first = &job->workers[0].reader;
    if (!ss_reader_open_video(first, &board->result->video, job->decoder_threads, job->error))
        return false;
    if (!first->seekable && job->worker_count > 1) {
        ss_reader_close(first);
        job->worker_count = 1;
        job->decoder_threads = threads;
    }
    return true;
}

bool ss_write_stills(Board *board, shotseg_error *error) {
    const int threads = SS_MIN(board->settings->hardware.threads, TILES_PER_SHEET);
    g_autofree StillMaker *workers = g_new0(StillMaker, threads);
    StillWork job = {board, workers, .error = error};
    bool going = share_threads(&job, threads);
    for (size_t sheet = 0; going && sheet < ss_sheet_count(board); sheet++)
        going = make_sheet(&job, sheet);
    for (int i = 0; i < threads; i++)
        close_worker(&workers[i]);
    return going;
}
