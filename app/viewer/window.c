/* The SDL window: its event loop, and the copying of what cairo draws onto the screen. */
#include "app/status.h"
#include "app/viewer/viewer.h"
#include "base/clock.h"
#include "base/error.h"

#include <SDL.h>
#include <inttypes.h>

enum { WIDTH = 1280, HEIGHT = 800, LEAST_WIDTH = 800, LEAST_HEIGHT = 520 };

static bool cannot_open(const char *cause, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "cannot open a window: %s", cause);
}

bool window_possible(shotseg_error *error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return cannot_open(SDL_GetError(), error);
    atexit(SDL_Quit);
    /* Without a display, SDL falls back on a window that no one can see or close. */
    const char *driver = SDL_GetCurrentVideoDriver();
    const bool unseen = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    if (unseen && !getenv("SDL_VIDEODRIVER"))
        return cannot_open("there is no display", error);
    return true;
}

static void point_at(Viewer *viewer, int x, int y) {
    const int64_t frame = timeline_frame_at(viewer, x, y);
    if (frame < 0)
        return;
    viewer_go(viewer, frame);
    viewer->review.chosen = ss_review_nearest(&viewer->review, frame);
}

static void turn_wheel(Viewer *viewer, const SDL_MouseWheelEvent *wheel) {
    int x, y;
    SDL_GetMouseState(&x, &y);
    if (area_holds(viewer->layout.list, x, y)) {
        viewer->first_row -= (viewer->in_queue ? 3 : 1) * wheel->y;
        viewer->list_scrolled = true;
    } else if (wheel->x || SDL_GetModState() & KMOD_SHIFT) {
        timeline_scroll(viewer, 0.1 * (wheel->x - wheel->y));
    } else {
        timeline_zoom(viewer, pow(1.5, -SS_CLAMP(wheel->y, -8, 8)),
                      area_holds(viewer->layout.timeline, x, y) ? timeline_frame_at(viewer, x, y) : viewer->frame);
    }
}

static void press(Viewer *viewer, SDL_Keysym key) {
    if (viewer->prompt && key.sym == SDLK_v && key.mod & KMOD_CTRL) {
        char *text = SDL_GetClipboardText();
        prompt_type(viewer, text);
        SDL_free(text);
    } else if (!(key.mod & (KMOD_ALT | KMOD_GUI))) {
        viewer_press(viewer, key.sym, key.mod & KMOD_SHIFT, key.mod & KMOD_CTRL);
    }
}

/* True if the window must be drawn again. `*typing` keeps the letter that opens a prompt from being typed into it. */
static bool handle(Viewer *viewer, const SDL_Event *event, bool *typing) {
    const bool clicked = event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT;
    if (event->type == SDL_KEYDOWN && event->key.repeat && viewer->asking_to_discard)
        return false; /* the key that asked is still held */
    if (event->type == SDL_KEYDOWN)
        *typing = viewer->prompt;
    if (clicked)
        viewer->asking_to_discard = false;
    if (event->type == SDL_QUIT)
        viewer->closing = true;
    else if (event->type == SDL_KEYDOWN)
        press(viewer, event->key.keysym);
    else if (event->type == SDL_TEXTINPUT && viewer->prompt && *typing)
        prompt_type(viewer, event->text.text);
    else if (event->type == SDL_TEXTINPUT)
        *typing = true;
    else if (clicked && area_holds(viewer->layout.list, event->button.x, event->button.y))
        list_click(viewer, event->button.x, event->button.y);
    else if (clicked)
        point_at(viewer, event->button.x, event->button.y);
    else if (event->type == SDL_MOUSEMOTION && event->motion.state & SDL_BUTTON_LMASK)
        point_at(viewer, event->motion.x, event->motion.y);
    else if (event->type == SDL_MOUSEWHEEL)
        turn_wheel(viewer, &event->wheel);
    else
        return event->type == SDL_WINDOWEVENT;
    return true;
}

static void present(SDL_Window *window, Viewer *viewer) {
    SDL_Surface *target = SDL_GetWindowSurface(window);
    if (!target)
        return;
    const int width = SS_MAX(target->w, LEAST_WIDTH), height = SS_MAX(target->h, LEAST_HEIGHT);
    SDL_Surface *drawn = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGB888);
    if (!drawn)
        return;
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(drawn->pixels, CAIRO_FORMAT_RGB24, width, height, drawn->pitch);
    cairo_t *canvas = cairo_create(surface);
    draw_screen(canvas, viewer, width, height);
    cairo_destroy(canvas);
    cairo_surface_destroy(surface);
    SDL_BlitSurface(drawn, NULL, target, NULL);
    SDL_FreeSurface(drawn);
    SDL_UpdateWindowSurface(window);
    g_autofree char *title =
        g_strdup_printf("%s%s, frame %" PRId64 " - shotseg", viewer->unsaved ? "*" : "", viewer->name, viewer->frame);
    SDL_SetWindowTitle(window, title);
}

/* SDL_WaitEventTimeout() sends the window a message over a second connection to X. A busy server may come to that only
 * after the window has closed, and Xlib then ends the program with an error. */
static bool wait_for_event(SDL_Event *event, double seconds) {
    static const double POLL_SECONDS = 0.01;
    const double deadline = ss_now() + seconds;
    while (!SDL_PollEvent(event)) {
        const double left = deadline - ss_now();
        if (left <= 0)
            return false;
        g_usleep((gulong)(G_USEC_PER_SEC * fmin(left, POLL_SECONDS)));
    }
    return true;
}

bool window_run(Viewer *viewer, shotseg_error *error) {
    SDL_Rect screen = {.w = WIDTH, .h = HEIGHT};
    SDL_GetDisplayUsableBounds(0, &screen);
    SDL_Window *window = SDL_CreateWindow("shotseg", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          SS_MIN(WIDTH, screen.w), SS_MIN(HEIGHT, screen.h), SDL_WINDOW_RESIZABLE);
    if (!window)
        return cannot_open(SDL_GetError(), error);
    SDL_SetWindowMinimumSize(window, LEAST_WIDTH, LEAST_HEIGHT);
    bool typing = false;
    for (bool stale = true; !viewer->closing && !app_stop_signal();) {
        const bool busy = viewer->speed || viewer->save_due > 0 || !viewer->curves.done || viewer->growing ||
                          thumbnails_pending(&viewer->thumbnails);
        viewer_tick(viewer);
        if (stale || busy)
            present(window, viewer);
        stale = busy;
        SDL_Event event;
        /* All waiting events are taken first, so that a held key does not queue up drawing. */
        for (bool more = wait_for_event(&event, viewer_idle_seconds(viewer)); more; more = SDL_PollEvent(&event))
            stale |= handle(viewer, &event, &typing);
    }
    if (viewer->prompt == PROMPT_TITLE || viewer->prompt == PROMPT_NOTE || viewer->prompt == PROMPT_SCENE_TITLE)
        prompt_accept(viewer); /* keep what was being typed */
    speaker_close(&viewer->speaker);
    SDL_DestroyWindow(window);
    return true;
}
