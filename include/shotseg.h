/* libshotseg: finds the shots of a video.
 *
 * Frames count from 0 in display order and ranges are half-open. Times count from the first frame.
 *
 * A context is used by one thread at a time; different contexts share nothing. Callbacks run on the thread that made
 * the call. The library never prints or exits, but all except detection itself may abort if memory runs out.
 *
 * The first shotseg_open registers a handler with pthread_atfork, which stops the forking thread's OpenMP workers so
 * that a child can detect. The paper profile's perceptrons call srand(). A GPU that is used is set to
 * cudaDeviceScheduleBlockingSync, and each call gives the thread back its CUDA device. Nothing else of the process is
 * changed, and numbers are read and written with a decimal point in any locale.
 *
 * Structs grow only at their end. Those that a caller fills start with their own size, which the _INIT macros set.
 * Those that the library fills are reached through pointers, one at a time.
 */
#ifndef SHOTSEG_H
#define SHOTSEG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHOTSEG_API __attribute__((visibility("default")))

/** Input past these limits is refused with SHOTSEG_ERROR_LIMIT. */
#define SHOTSEG_MAX_SIDE 16384
#define SHOTSEG_MAX_PIXELS (16384 * 9216)
#define SHOTSEG_MAX_FRAMES 100000000

/* Errors */

typedef enum shotseg_status {
    SHOTSEG_OK,
    SHOTSEG_ERROR_ARGUMENT,  /**< an option or a frame makes no sense */
    SHOTSEG_ERROR_INPUT,     /**< a file is missing, unreadable or broken */
    SHOTSEG_ERROR_NOT_VIDEO, /**< a file is readable but holds no video */
    SHOTSEG_ERROR_LIMIT,
    SHOTSEG_ERROR_MODEL,
    SHOTSEG_ERROR_DEVICE, /**< the GPU is missing, full or failed */
    SHOTSEG_ERROR_MEMORY,
    SHOTSEG_ERROR_OUTPUT,
    SHOTSEG_ERROR_CANCELLED
} shotseg_status;

/** Filled when a call fails. Every call accepts NULL in its place. */
typedef struct shotseg_error {
    shotseg_status status;
    char message[4604]; /**< one line that names the file and the cause */
} shotseg_error;

/* Results
 *
 * The members are named as in the JSON, which docs/result-format.md explains. An `extra` holds the fields of a loaded
 * result that this version does not know, as the text of a JSON object, or is NULL. Saving writes them back. */

typedef struct shotseg_ratio {
    int num, den;
} shotseg_ratio;

/** The moment just before a frame is shown. */
typedef struct shotseg_position {
    int64_t frame;
    int64_t pts; /**< in the video's time base, 0 at the first frame */
    double time; /**< pts in seconds */
} shotseg_position;

/** More types may come: treat an unknown one as SHOTSEG_OTHER. */
typedef enum shotseg_transition_type {
    SHOTSEG_CUT,
    SHOTSEG_DISSOLVE,
    SHOTSEG_FADE,
    SHOTSEG_WIPE,
    SHOTSEG_OTHER
} shotseg_transition_type;

/** A cut starts and ends at the first new frame. The other types span their mixed frames. */
typedef struct shotseg_transition {
    shotseg_position start, end;
    double confidence; /**< the estimated chance that a transition is there */
    shotseg_transition_type type;
    const char *extra;
} shotseg_transition;

typedef enum shotseg_blank { SHOTSEG_NOT_BLANK, SHOTSEG_BLACK, SHOTSEG_WHITE } shotseg_blank;

/* What the option "describe" adds to a shot. A number that a loaded result lacks is NaN, and such a frame is -1.
 * shotseg_box, shotseg_face and shotseg_view stand in arrays, so they never grow. */

/** In shares of the picture as a player shows it, from its upper left corner. */
typedef struct shotseg_box {
    double x, y, width, height;
    const char *extra;
} shotseg_box;

typedef struct shotseg_face {
    shotseg_box box;
    int64_t frame; /**< in which it was found */
} shotseg_face;

typedef struct shotseg_motion {
    double amount;              /**< the share of the picture that moves, on average */
    const shotseg_box *regions; /**< around what moves, the largest first */
    size_t region_count;
    const char *extra;
} shotseg_motion;

typedef enum shotseg_camera_move {
    SHOTSEG_MOVE_UNSTATED, /**< a loaded result names none that this version knows */
    SHOTSEG_MOVE_STATIC,
    SHOTSEG_MOVE_PAN,
    SHOTSEG_MOVE_TILT,
    SHOTSEG_MOVE_ZOOM,
    SHOTSEG_MOVE_UNKNOWN /**< the camera could not be followed */
} shotseg_camera_move;

typedef struct shotseg_camera {
    shotseg_camera_move move;
    double pan, tilt; /**< from start to end: picture widths to the right, picture heights upwards */
    double zoom;      /**< the magnification from start to end */
    const char *extra;
} shotseg_camera;

/** One frame of a signature. Its texts are in Base64. */
typedef struct shotseg_view {
    int64_t frame;
    const char *covariances, *sketch;
    const char *extra;
} shotseg_view;

/** What `shotseg find` compares. */
typedef struct shotseg_signature {
    int64_t version;
    const shotseg_view *views;
    size_t view_count;
    const char *extra;
} shotseg_signature;

/** The frame that a person has chosen to stand for a shot. */
typedef struct shotseg_chosen_still {
    int64_t frame;
    const char *extra;
} shotseg_chosen_still;

/** Shots tile the video, or the range asked for. They meet inside the blank of a fade, and at the middle of any other
 * gradual transition, rounded down. */
typedef struct shotseg_shot {
    shotseg_position start, end;
    shotseg_blank blank; /**< whether the shot shows nothing but black or white */

    bool omitted;                            /**< a stretch that an imported list left out; it is in no output */
    int64_t fade_in_frames, fade_out_frames; /**< that belong to a fade at the start or the end of the video */
    const char *title, *note;                /**< typed by a person, or NULL */
    const shotseg_box *content; /**< the picture without its bars or still surround; NULL if that is not known */

    /* Each of these is NULL or 0 unless it was asked for. */
    const shotseg_motion *motion;
    const shotseg_camera *camera;
    const shotseg_face *faces; /**< the largest first */
    size_t face_count;
    int64_t group; /**< from 1; shots from one camera set-up share it */
    const shotseg_signature *signature;
    const char *text; /**< the subtitles and captions that are shown during it, a line for each; "" if there are none */
    const char *ocr;  /**< likewise the words that were read in its picture */

    const char *extra;

    bool starred;                      /**< by a person, to select it */
    const shotseg_chosen_still *still; /**< or NULL */
} shotseg_shot;

/** Consecutive shots that belong together, such as one place in a drama or one item of a programme. */
typedef struct shotseg_scene {
    shotseg_position start, end;
    size_t first_shot, last_shot; /**< from 0 */
    double confidence;            /**< the estimated chance that a scene starts here; 1 if a person said so */
    const char *title;            /**< typed by a person, or NULL */
    const char *extra;
} shotseg_scene;

typedef struct shotseg_span {
    shotseg_position start, end;
} shotseg_span;

typedef enum shotseg_segment_type {
    SHOTSEG_SEGMENT_BARS,
    SHOTSEG_SEGMENT_BLACK,
    SHOTSEG_SEGMENT_SNOW,
    SHOTSEG_SEGMENT_BLUE,
    SHOTSEG_SEGMENT_FREEZE,
    SHOTSEG_SEGMENT_COUNTDOWN,
    SHOTSEG_SEGMENT_SLATE,
    SHOTSEG_SEGMENT_CREDITS
} shotseg_segment_type;

/** A stretch of a tape that is no part of its programme, such as colour bars, or a frozen picture. */
typedef struct shotseg_segment {
    shotseg_position start, end;
    shotseg_segment_type type;
    const char *extra;
} shotseg_segment;

typedef struct shotseg_video {
    const char *path;
    const char *codec;
    const char *timecode;    /**< of the first frame, or NULL */
    const char *reel;        /**< the source's reel name, or NULL */
    const char *fingerprint; /**< of the file's size and ends; NULL for pipes, sequences and pushed frames */
    int width, height;       /**< as stored, before rotation */
    int rotation;            /**< degrees clockwise that a player turns the picture: 0, 90, 180 or 270 */
    int stream;              /**< which of the file's video streams, from 0 */
    int audio_tracks;
    shotseg_ratio frame_rate, time_base, pixel_aspect;
    bool variable_rate;
    bool sequence;                        /**< path names numbered images */
    int64_t first_pts;                    /**< the container's timestamp of the first frame */
    int64_t frames;                       /**< up to the end of the video, or of the range asked for */
    double duration;                      /**< of those frames, in seconds */
    bool mirrored;                        /**< a player swaps left and right, before it turns the picture */
    double clock_start;                   /**< the container's time, in seconds, at which a player's clock reads 0 */
    const char *const *parts;             /**< the files that continue `path`, ended by NULL; or NULL */
    struct shotseg_opened_source *source; /**< private */
    const char *extra;
    int audio_channels; /**< of all audio tracks together; 0 if unknown */
    int video_tracks;   /**< with covers; 0 if unknown */
    /** Where there are several video tracks: the place of this one among all the file's streams, and that of its sound
     * or -1. */
    int stream_index, audio_index;
    shotseg_ratio usual_frame_rate;    /**< that a video of variable rate mostly keeps; 0/0 if unknown */
    shotseg_ratio file_frame_rate;     /**< the file's own, if an option replaced it; otherwise 0/0 */
    const char *title, *date, *rights; /**< from the file's tags, or NULL */
} shotseg_video;

/** What differs between runs. What a loaded result lacks is NULL, -1 or NaN. */
typedef struct shotseg_run_report {
    const char *decoder;            /**< "cpu", "nvdec" or "nvdec+cpu" */
    int64_t first_packet;           /**< at which decoding began, to reach a range */
    int64_t chunks, dropped_chunks; /**< decoded side by side, and decoded in vain */
    int64_t nvdec_frames, skipped_frames;
    const char *backend; /**< "omp" or "cuda" */
    int64_t threads;
    double seconds;
    const char *working_folder; /**< percent-escaped; where the video's path starts, if that is relative */
    const char *batch_key;      /**< by which `shotseg batch` knows its own results */
    const char *extra;
} shotseg_run_report;

/** Owns everything that its accessors return. They return NULL past the last item. */
typedef struct shotseg_result shotseg_result;

SHOTSEG_API const shotseg_video *shotseg_result_video(const shotseg_result *result);
SHOTSEG_API size_t shotseg_result_shot_count(const shotseg_result *result);
SHOTSEG_API const shotseg_shot *shotseg_result_shot(const shotseg_result *result, size_t index);
SHOTSEG_API size_t shotseg_result_transition_count(const shotseg_result *result);
SHOTSEG_API const shotseg_transition *shotseg_result_transition(const shotseg_result *result, size_t index);
/** False if the video is damaged or truncated: the result then covers what could be read. */
SHOTSEG_API bool shotseg_result_complete(const shotseg_result *result);
SHOTSEG_API const shotseg_span *shotseg_result_damage(const shotseg_result *result, size_t index);
/** The stretches of frames that show nothing but black or white, in order. */
SHOTSEG_API const shotseg_span *shotseg_result_blank(const shotseg_result *result, size_t index);
/** Places where a transition may lie though none is reported, in order. A confidence is the chance that one does. */
SHOTSEG_API const shotseg_transition *shotseg_result_near_miss(const shotseg_result *result, size_t index);
SHOTSEG_API const char *shotseg_result_warning(const shotseg_result *result, size_t index);
/** Whether a person has corrected it. */
SHOTSEG_API bool shotseg_result_edited(const shotseg_result *result);
/** The places where that person has said that there is no transition. */
SHOTSEG_API const shotseg_span *shotseg_result_dismissed(const shotseg_result *result, size_t index);
/** In order. There are none unless "describe" named "segments". */
SHOTSEG_API const shotseg_segment *shotseg_result_segment(const shotseg_result *result, size_t index);
/** They tile the shots. There are none unless "describe" named "scenes", or a person has marked some. */
SHOTSEG_API const shotseg_scene *shotseg_result_scene(const shotseg_result *result, size_t index);
/** From the first frame of content to the end of the last, without the segments around. Empty if there is none. */
SHOTSEG_API shotseg_span shotseg_result_programme(const shotseg_result *result);
/** The version, model and options that decided it, as the text of a JSON object. */
SHOTSEG_API const char *shotseg_result_settings(const shotseg_result *result);
SHOTSEG_API const shotseg_run_report *shotseg_result_run(const shotseg_result *result);
SHOTSEG_API const char *shotseg_result_extra(const shotseg_result *result);
SHOTSEG_API void shotseg_result_free(shotseg_result *result);

/** "cut", "dissolve", "fade", "wipe" or "other". */
SHOTSEG_API const char *shotseg_transition_name(shotseg_transition_type type);
/** "bars", "black" and so on; NULL for an unknown type. */
SHOTSEG_API const char *shotseg_segment_name(shotseg_segment_type type);

/* Options */

typedef enum shotseg_profile { SHOTSEG_PROFILE_DEFAULT, SHOTSEG_PROFILE_PAPER } shotseg_profile;
typedef enum shotseg_backend { SHOTSEG_BACKEND_AUTO, SHOTSEG_BACKEND_CUDA, SHOTSEG_BACKEND_OMP } shotseg_backend;
typedef enum shotseg_decoder { SHOTSEG_DECODER_AUTO, SHOTSEG_DECODER_NVDEC, SHOTSEG_DECODER_CPU } shotseg_decoder;

typedef struct shotseg_rectangle {
    int x, y, width, height;
} shotseg_rectangle;

/** What was measured on one frame. Comparisons are with the frame before. */
typedef struct shotseg_frame_stats {
    shotseg_position position;
    double cbm, lbm;                 /**< likeness of contours and of luminance, 0 to 1 */
    double brightness, contrast;     /**< mean and deviation of luminance, 0 to 1 */
    double sharpness;                /**< contour points per pixel */
    double cut_score, gradual_score; /**< the networks' outputs, 0 to 1 */
    bool keyframe;
    double motion; /**< mean change of luminance, 0 to 1; NaN in the paper profile */
} shotseg_frame_stats;

typedef struct shotseg_progress {
    int64_t frames;
    int64_t expected_frames; /**< an estimate; 0 if unknown */
    double time;             /**< seconds of video read */
    const char *unit;        /**< NULL while detecting; later steps name what they count, such as "stills" */
} shotseg_progress;

typedef struct shotseg_options {
    size_t size;

    shotseg_profile profile;
    const char *model;       /**< a file written by `shotseg train`; NULL for the built-in model */
    double sensitivity;      /**< 0 to 1; higher finds more */
    int64_t min_shot_frames; /**< of two transitions closer than either minimum, the less certain is dropped */
    double min_shot_seconds;
    shotseg_rectangle crop;         /**< in the picture as a player turns it; all 0 for the whole */
    int64_t start_frame, end_frame; /**< an end of 0 is the end of the video */
    double start_time, end_time;
    bool fast; /**< skip decoding work that barely changes the answer */

    int stream;               /**< which of the file's video streams, from 0; -1 for the main one */
    bool sequence;            /**< the path is a pattern such as scan_%06d.dpx, one of its images, or their folder */
    shotseg_ratio frame_rate; /**< of a sequence or a stream without timestamps; 0/0 for the file's own */

    shotseg_backend backend;
    shotseg_decoder decoder;
    int threads; /**< 0 for as many as affinity and quotas allow */
    int device;  /**< which GPU */

    void *user; /**< handed to every callback; each may be NULL */
    /** Called several times a second. Return false to cancel. */
    bool (*on_progress)(void *user, const shotseg_progress *progress);
    /** A remark about this run that does not change the result, such as a fallback from the GPU. */
    void (*on_log)(void *user, const char *message);
    /** Called for each transition, in order, as soon as it is certain. */
    void (*on_transition)(void *user, const shotseg_transition *transition);
    /** Called for each frame, in order. */
    void (*on_frame)(void *user, const shotseg_frame_stats *stats);
} shotseg_options;

#define SHOTSEG_OPTIONS_INIT \
    { .size = sizeof(shotseg_options), .sensitivity = 0.5, .stream = -1 }

/* Segmenting files */

/** Where a video's bytes are. Set one of `path`, `bytes` and `read`; beside the last two, `path` is only a name. */
typedef struct shotseg_source {
    size_t size;
    const char *path;         /**< "-" is standard input */
    const char *const *parts; /**< the files that continue `path`, as a DVD title's VOBs do, ended by NULL; or NULL */
    const void *bytes;
    size_t length;
    void *user;
    /** These two may be called on any thread, but never at once. Returns the bytes read: 0 at the end, -1 on failure.
     */
    int64_t (*read)(void *user, void *to, size_t count);
    /** As lseek. NULL makes the source a pipe. */
    int64_t (*seek)(void *user, int64_t offset, int whence);
} shotseg_source;

#define SHOTSEG_SOURCE_INIT \
    { .size = sizeof(shotseg_source) }

/** Holds the options, the model and, once it has been used, the GPU. Keep it for many videos. */
typedef struct shotseg_context shotseg_context;

/** Copies the options, which may be NULL for the defaults. Returns NULL on failure. */
SHOTSEG_API shotseg_context *shotseg_open(const shotseg_options *options, shotseg_error *error);
SHOTSEG_API void shotseg_close(shotseg_context *context);

/** How an option's value is written. More types may come: treat an unknown one as text. */
typedef enum shotseg_option_type {
    SHOTSEG_OPTION_TEXT,
    SHOTSEG_OPTION_SWITCH, /**< "true" or "false" */
    SHOTSEG_OPTION_INTEGER,
    SHOTSEG_OPTION_NUMBER,
    SHOTSEG_OPTION_SECONDS, /**< as "90.5" or "1:30.5" */
    SHOTSEG_OPTION_LENGTH,  /**< seconds, or frames as "50f" */
    SHOTSEG_OPTION_CHOICE,  /**< one of those in `value`, which has | between them */
    SHOTSEG_OPTION_PATH,
    SHOTSEG_OPTION_NAMES,     /**< with commas between them */
    SHOTSEG_OPTION_RATE,      /**< as "24", "29.97" or "30000/1001" */
    SHOTSEG_OPTION_RECTANGLE, /**< "WIDTH:HEIGHT:X:Y" */
    SHOTSEG_OPTION_SIZE,      /**< as "640", "480p" or "832x480" */
    SHOTSEG_OPTION_ASPECT     /**< as "16:9" or "2.39" */
} shotseg_option_type;

/** The calls that read options. One context serves them all, and each reads only its own. */
typedef enum shotseg_call {
    SHOTSEG_CALL_DETECT = 1 << 0, /**< also shotseg_run and streams */
    SHOTSEG_CALL_WRITE = 1 << 1,
    SHOTSEG_CALL_CLIPS = 1 << 2,
    SHOTSEG_CALL_STILLS = 1 << 3,
    SHOTSEG_CALL_STORYBOARD = 1 << 4,
    SHOTSEG_CALL_SPLIT = 1 << 5,
    SHOTSEG_CALL_FRAMES = 1 << 6
} shotseg_call;

/** An option of the command. Python's keyword is its name with underscores. */
typedef struct shotseg_option {
    const char *name;  /**< such as "min-shot" */
    const char *value; /**< how its value is written, such as "TIME"; NULL for a switch */
    const char *help;
    shotseg_option_type type;
    const char *default_value; /**< NULL if it has none */
    const char *unit;          /**< of a number, such as "frames"; or NULL */
    double low, high;          /**< the range of an integer, a number or seconds */
    unsigned calls;            /**< a shotseg_call bit for each that reads it */
    bool changes_result;       /**< otherwise it shapes an output, or only the speed */
} shotseg_option;

/** NULL past the last. */
SHOTSEG_API const shotseg_option *shotseg_option_at(size_t index);
/** Sets an option as the command line would, as in "describe", "motion,faces". A NULL value restores its default. */
SHOTSEG_API bool shotseg_set(shotseg_context *context, const char *name, const char *value, shotseg_error *error);
/** The text that an option was last set to, or NULL. It lasts until the option is set again. */
SHOTSEG_API const char *shotseg_get(const shotseg_context *context, const char *name);
/** Checks the options against each other and loads what they name. Calls that need this do it themselves. */
SHOTSEG_API bool shotseg_prepare(shotseg_context *context, shotseg_error *error);
/** How many short videos keep this machine busy, if each is on a thread with a context like this one. Such threads
 *  share the cores and the GPU by themselves. This may start CUDA, which a forked child then cannot use. */
SHOTSEG_API int shotseg_videos_at_once(shotseg_context *context);

/** Segments a video, and describes it as the options ask. The caller frees the result. Returns NULL on failure. */
SHOTSEG_API shotseg_result *shotseg_run(shotseg_context *context, const shotseg_source *source, shotseg_error *error);
/** Segments a file, or standard input if the path is "-". The caller frees the result. Returns NULL on failure. */
SHOTSEG_API shotseg_result *shotseg_detect(shotseg_context *context, const char *path, shotseg_error *error);

/* Using a result
 *
 * These follow the context's options. Where a `source` is NULL, the video is sought at the result's path, and for a
 * loaded result also beside its file. */

/** Reads shotseg's JSON or a scene list, from a path or from bytes. The caller frees it. Returns NULL on failure.
 * Of a list in the format "clips", each clip becomes a shot, and shotseg_split writes just those. */
SHOTSEG_API shotseg_result *shotseg_load(const shotseg_source *saved, shotseg_error *error);
/** Ties a loaded result to its video for good: finds that, checks that the shots fit it, takes its timestamps, and
 * describes the shots if the options ask. The other calls do what they need of this by themselves, each time. */
SHOTSEG_API bool shotseg_attach(shotseg_context *context, const shotseg_source *source, shotseg_result *result,
                                shotseg_error *error);
/** As `--format json` writes it. The result owns the text until the next such call. NULL if memory ran out. */
SHOTSEG_API const char *shotseg_result_json(shotseg_result *result);
/** Likewise, an object with a list for each measure of a frame, which loading takes back as the member "scores".
 * It is "null" unless the option "scores" was set or shotseg_measure has been called. */
SHOTSEG_API const char *shotseg_result_scores(shotseg_result *result);
/** The measures of one frame of the shots. Set `size` to sizeof *stats. False if the result has no scores for it. */
SHOTSEG_API bool shotseg_result_frame(const shotseg_result *result, int64_t frame, shotseg_frame_stats *stats,
                                      size_t size);
/** As a line of `--format jsonl`, for free(). NULL if memory ran out. */
SHOTSEG_API char *shotseg_transition_json(const shotseg_transition *transition);
/** Gives a result the scores that it lacks, by reading its video again with the model and options that made it. If its
 * detection could not look at some shot at full size, a few frames of that are read for its blur and overlay. */
SHOTSEG_API bool shotseg_measure(shotseg_context *context, const shotseg_source *source, shotseg_result *result,
                                 shotseg_error *error);

/** The names that `--format` takes; NULL past the last. */
SHOTSEG_API const char *shotseg_format_at(size_t index);

/** A file or folder to be written. It stands in arrays, so it never grows. */
typedef struct shotseg_output {
    const char *format; /**< NULL goes by the path's extension */
    const char *path;   /**< "-" is standard output */
} shotseg_output;

/** In place of a format, for shotseg_plan: the folder of shotseg_storyboard, and that of shotseg_split. */
#define SHOTSEG_OUTPUT_STORYBOARD "storyboard"
#define SHOTSEG_OUTPUT_SPLIT "split"

/** Optional, before a long detection: refuses outputs that could not be written, and makes the context's detections
 * keep what they need, which spares reading the video again. `saved` is the path of a result that will be loaded
 * instead. It and `source` may be NULL. */
SHOTSEG_API bool shotseg_plan(shotseg_context *context, const shotseg_source *source, const char *saved,
                              const shotseg_output *outputs, size_t count, shotseg_error *error);

/** Writes all the files whole, or none. None replaces the video, or corrections and titles that it lacks. */
SHOTSEG_API bool shotseg_write_all(shotseg_context *context, const shotseg_result *result,
                                   const shotseg_output *outputs, size_t count, shotseg_error *error);
/** The same for one file. */
SHOTSEG_API bool shotseg_write(shotseg_context *context, const shotseg_result *result, const char *format,
                               const char *path, shotseg_error *error);

/** A stretch of one shot without mixed frames or fades. */
typedef struct shotseg_clip {
    shotseg_position start, end;
    size_t shot;                             /**< from 0 */
    int part, parts;                         /**< of a shot that was divided; from 1 */
    double motion, brightness, sharpness;    /**< means over its frames; NaN if the result has no scores */
    double start_confidence, end_confidence; /**< of the transitions there; 1 where there is none */
    double risk; /**< the chance that a transition lies inside; NaN if the result has no near misses and no scores */

    /* docs/clip-measures.md explains these. Without scores they are NaN, and the hash is "". */
    double blur;                /**< 0 to 1, at the video's own resolution */
    double movement;            /**< in longer sides of the picture a second */
    double overlay;             /**< the share of the picture under lasting text or logos */
    char phash[17];             /**< a perceptual hash of 64 bits, in hexadecimal */
    const shotseg_box *content; /**< that of its shot */
} shotseg_clip;

/** Calls back with each clean range. The callback returns false to cancel. */
SHOTSEG_API bool shotseg_clips(shotseg_context *context, const shotseg_result *result,
                               bool (*on_clip)(void *user, const shotseg_clip *clip), void *user, shotseg_error *error);

typedef struct shotseg_still {
    shotseg_position position;
    size_t shot; /**< from 0 */
    int width, height;
    const uint8_t *pixels; /**< RGB, without gaps between rows */
    const void *file;      /**< the same, encoded; NULL unless the option "image-format" is set */
    size_t file_size;
} shotseg_still;

/** Calls back with each still, which lasts for that call. The callback returns false to cancel. */
SHOTSEG_API bool shotseg_stills(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                                bool (*on_still)(void *user, const shotseg_still *still), void *user,
                                shotseg_error *error);
/** Calls back with each of `count` frames, in the order given, which is quickest if it rises. All get the size of the
 * first. The video is read only for those that the option "keep-size" did not keep in this size. */
SHOTSEG_API bool shotseg_frames(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                                const int64_t *frames, size_t count,
                                bool (*on_frame)(void *user, const shotseg_still *frame), void *user,
                                shotseg_error *error);
/** As `shotseg storyboard`. */
SHOTSEG_API bool shotseg_storyboard(shotseg_context *context, const shotseg_source *source,
                                    const shotseg_result *result, const char *folder, shotseg_error *error);
/** As `shotseg split`. Returns the manifest's JSON, for free(), or NULL on failure. */
SHOTSEG_API char *shotseg_split(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                                const char *folder, shotseg_error *error);

/* Segmenting frames that the caller decodes */

typedef enum shotseg_pixel_format {
    SHOTSEG_GRAY,    /**< one plane */
    SHOTSEG_YUV420P, /**< three planes */
    SHOTSEG_NV12,    /**< luma, then U and V interleaved */
    SHOTSEG_P010,    /**< NV12 in the high bits of 16 */
    SHOTSEG_RGB24,   /**< one plane */
    SHOTSEG_BGR24,   /**< likewise */
    SHOTSEG_RGBA,    /**< likewise; the fourth byte is ignored */
    SHOTSEG_BGRA,    /**< likewise */
    SHOTSEG_RGBP     /**< three planes: R, G and B */
} shotseg_pixel_format;

typedef struct shotseg_frame {
    size_t size;
    shotseg_pixel_format format;
    int width, height;
    bool full_range; /**< gray and YUV run from 0 to 255, not from 16 to 235 */
    bool on_device;  /**< the planes are CUDA memory, already written; needs SHOTSEG_BACKEND_CUDA */
    const void *planes[3];
    ptrdiff_t strides[3]; /**< in bytes */
    int64_t pts;          /**< in the stream's time base, or SHOTSEG_NO_PTS to follow at the frame rate */
} shotseg_frame;

#define SHOTSEG_NO_PTS INT64_MIN
#define SHOTSEG_FRAME_INIT \
    { .size = sizeof(shotseg_frame), .pts = SHOTSEG_NO_PTS }

typedef struct shotseg_stream shotseg_stream;

/** The context must outlive the stream, and serves nothing else meanwhile. Returns NULL on failure. */
SHOTSEG_API shotseg_stream *shotseg_stream_open(shotseg_context *context, shotseg_ratio frame_rate,
                                                shotseg_ratio time_base, shotseg_error *error);
/** Takes frames in display order. The caller may reuse the pixels on return. */
SHOTSEG_API bool shotseg_stream_push(shotseg_stream *stream, const shotseg_frame *frame, shotseg_error *error);
/** Takes `count` frames that are laid out like `first`, each `spacing` bytes after the one before, as in a tensor. That
 *  is much faster than one at a time. `pts` has each frame's timestamp, or is NULL to follow at the frame rate. */
SHOTSEG_API bool shotseg_stream_push_batch(shotseg_stream *stream, const shotseg_frame *first, size_t count,
                                           ptrdiff_t spacing, const int64_t *pts, shotseg_error *error);
/** Ends the video; only shotseg_stream_close may follow. The caller frees the result. Returns NULL on failure. */
SHOTSEG_API shotseg_result *shotseg_stream_finish(shotseg_stream *stream, shotseg_error *error);
SHOTSEG_API void shotseg_stream_close(shotseg_stream *stream);

/** Silences FFmpeg's own log, in the whole process. What matters of it comes back as errors and warnings. */
SHOTSEG_API void shotseg_quiet(void);

/** Such as "1.2.3". */
SHOTSEG_API const char *shotseg_version(void);

#ifdef __cplusplus
}
#endif

#endif
