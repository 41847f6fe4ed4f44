#include "app/options.h"

#include "app/values.h"

#include <glib.h>

enum {
    PROFILE = 0x1000,
    MODEL,
    SENSITIVITY,
    MIN_SHOT,
    CROP,
    FAST,
    START,
    END,
    START_FRAME,
    END_FRAME,
    STREAM,
    SEQUENCE,
    FRAME_RATE,
    BACKEND,
    DECODER,
    THREADS,
    DEVICE
};

static error_t parse_hardware(int key, char *text, struct argp_state *state) {
    shotseg_options *options = state->input;
    switch (key) {
    case BACKEND:
        options->backend = app_choice(state, "--backend", text, BACKENDS);
        break;
    case DECODER:
        options->decoder = app_choice(state, "--decoder", text, DECODERS);
        break;
    case THREADS:
        options->threads = (int)app_integer(state, "--threads", text, 0, MOST_THREADS);
        break;
    case DEVICE:
        options->device = (int)app_integer(state, "--device", text, 0, 255);
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* --decoder stays first, as BACKEND_OPTIONS starts after it. */
static const struct argp_option HARDWARE[] = {
    {"decoder", DECODER, DECODERS, 0, "Where frames are decoded"},
    {"backend", BACKEND, BACKENDS, 0, "Where frames are analysed; auto takes a GPU when it pays"},
    {"threads", THREADS, "N", 0, "CPU threads (default: all that may be used)"},
    {"device", DEVICE, "N", 0, "Which GPU, from 0"},
    {0}};

const struct argp HARDWARE_OPTIONS = {HARDWARE, parse_hardware};
const struct argp BACKEND_OPTIONS = {HARDWARE + 1, parse_hardware};

static void parse_min_shot(struct argp_state *state, const char *text, shotseg_options *options) {
    g_autofree char *digits = g_strndup(text, strspn(text, "0123456789"));
    const char *unit = text + strlen(digits);
    if (!*unit && strcmp(text, "0") != 0)
        argp_error(state, "--min-shot needs a unit: %sf for frames or %ss for seconds", text, text);
    else if (strcmp(unit, "f") == 0)
        options->min_shot_frames = app_integer(state, "--min-shot", digits, 0, SHOTSEG_MAX_FRAMES);
    else
        options->min_shot_seconds = app_seconds(state, "--min-shot", text);
}

static shotseg_rectangle parse_crop(struct argp_state *state, const char *text) {
    g_auto(GStrv) parts = g_strsplit_set(text, ":x+", -1);
    if (g_strv_length(parts) != 4)
        argp_error(state, "--crop takes WIDTH:HEIGHT:X:Y in pixels, as 1280:540:0:90, not '%s'", text);
    int values[4];
    for (int i = 0; i < 4; i++)
        values[i] = (int)app_integer(state, "--crop", parts[i], i < 2, SHOTSEG_MAX_SIDE);
    return (shotseg_rectangle){.width = values[0], .height = values[1], .x = values[2], .y = values[3]};
}

static error_t parse_detection(int key, char *text, struct argp_state *state) {
    shotseg_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = options;
        break;
    case PROFILE:
        options->profile = app_choice(state, "--profile", text, PROFILES);
        break;
    case MODEL:
        options->model = text;
        break;
    case SENSITIVITY:
        options->sensitivity = app_number(state, "--sensitivity", text, 0, 1);
        break;
    case MIN_SHOT:
        parse_min_shot(state, text, options);
        break;
    case CROP:
        options->crop = parse_crop(state, text);
        break;
    case FAST:
        options->fast = true;
        break;
    case START:
        options->start_time = app_seconds(state, "--start", text);
        break;
    case END:
        if ((options->end_time = app_seconds(state, "--end", text)) == 0)
            argp_error(state, "--end must be after the start");
        break;
    case START_FRAME:
        options->start_frame = app_integer(state, "--start-frame", text, 0, SHOTSEG_MAX_FRAMES);
        break;
    case END_FRAME:
        options->end_frame = app_integer(state, "--end-frame", text, 1, SHOTSEG_MAX_FRAMES);
        break;
    case STREAM:
        options->stream = (int)app_integer(state, "--stream", text, 0, 999);
        break;
    case SEQUENCE:
        options->sequence = true;
        break;
    case FRAME_RATE:
        if (!app_parse_rate(text, &options->frame_rate))
            argp_error(state, "--frame-rate takes a rate such as 24, 29.97 or 30000/1001, not '%s'", text);
        break;
    case ARGP_KEY_END:
        if (options->sequence && !options->frame_rate.num)
            argp_error(state, "--sequence needs --frame-rate, as images carry none");
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_option DETECTION[] = {
    {.doc = "Detection:"},
    {"profile", PROFILE, PROFILES, 0, "The most accurate method, or the published one"},
    {"model", MODEL, "FILE", 0, "A model written by `shotseg train`"},
    {"sensitivity", SENSITIVITY, "0..1", 0, "Higher finds more transitions (default 0.5)"},
    {"min-shot", MIN_SHOT, "LENGTH", 0, "Shortest shot, as 0.6s or 15f (default: none)"},
    {"crop", CROP, "W:H:X:Y", 0, "Look only at this part of the picture"},
    {"fast", FAST, 0, 0, "Skip decoding work that barely changes the answer"},
    {.doc = "Input:"},
    {"start", START, "TIME", 0, "Begin here: seconds or HH:MM:SS.mmm"},
    {"end", END, "TIME", 0, "Stop before this time"},
    {"start-frame", START_FRAME, "N", 0, "Begin at this frame, counted from 0"},
    {"end-frame", END_FRAME, "N", 0, "Stop before this frame"},
    {"stream", STREAM, "N", 0, "Which video stream, from 0 (default: the largest)"},
    {"sequence", SEQUENCE, 0, 0, "Read numbered images: a folder, one of them, or scan_%06d.dpx"},
    {"frame-rate", FRAME_RATE, "RATE", 0, "Time frames at this rate, not by the file's timestamps"},
    {0}};

static const struct argp_child CHILDREN[] = {{&HARDWARE_OPTIONS, 0, "Hardware:"}, {0}};

const struct argp DETECTION_OPTIONS = {DETECTION, parse_detection, .children = CHILDREN};
