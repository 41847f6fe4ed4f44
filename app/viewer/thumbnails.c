#include "app/viewer/thumbnails.h"

enum { MOST_KEPT = 2000 }; /* 29 MB */

typedef struct {
    shotseg_position position, keyframe;
} WantedThumbnail;

static void *key_of(int64_t frame) {
    return GSIZE_TO_POINTER((size_t)frame); /* NOLINT(performance-no-int-to-ptr) */
}

static cairo_surface_t *decode(Thumbnails *thumbnails, Display *display, WantedThumbnail wanted) {
    if (!ss_reader_seek(&thumbnails->reader, wanted.position, wanted.keyframe))
        return NULL;
    Bitmap picture;
    if (!ss_display_frame(display, thumbnails->reader.frame, &thumbnails->video, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT,
                          &picture, NULL))
        return NULL;
    cairo_surface_t *surface = ss_surface_of_bitmap(&picture);
    ss_bitmap_free(&picture);
    return surface;
}

/* The lock is held, except during the decoding. */
static void make_next(Thumbnails *thumbnails, Display *display) {
    const WantedThumbnail wanted = g_array_index(thumbnails->wanted, WantedThumbnail, 0);
    g_array_remove_index(thumbnails->wanted, 0);
    if (g_hash_table_contains(thumbnails->surfaces, key_of(wanted.position.frame)))
        return;
    thumbnails->decoding = true;
    g_mutex_unlock(&thumbnails->lock);
    cairo_surface_t *surface = decode(thumbnails, display, wanted);
    g_mutex_lock(&thumbnails->lock);
    g_hash_table_insert(thumbnails->surfaces, key_of(wanted.position.frame), surface);
    thumbnails->decoding = false;
    thumbnails->unseen = true;
}

static void *make_all(void *user) {
    Thumbnails *thumbnails = user;
    Display display = {0};
    g_mutex_lock(&thumbnails->lock);
    while (!thumbnails->stopping) {
        if (thumbnails->wanted->len)
            make_next(thumbnails, &display);
        else
            g_cond_wait(&thumbnails->asked, &thumbnails->lock);
    }
    g_mutex_unlock(&thumbnails->lock);
    ss_display_free(&display);
    return NULL;
}

static void free_surface(void *surface) {
    cairo_surface_destroy(surface);
}

bool thumbnails_start(Thumbnails *thumbnails, const shotseg_video *video, shotseg_error *error) {
    *thumbnails = (Thumbnails){*video};
    if (!ss_reader_open_video(&thumbnails->reader, video, 1, error))
        return false;
    g_mutex_init(&thumbnails->lock);
    g_cond_init(&thumbnails->asked);
    thumbnails->wanted = g_array_new(FALSE, FALSE, sizeof(WantedThumbnail));
    thumbnails->surfaces = g_hash_table_new_full(NULL, NULL, NULL, free_surface);
    thumbnails->thread = g_thread_new("thumbnails", make_all, thumbnails);
    return true;
}

void thumbnails_stop(Thumbnails *thumbnails) {
    if (!thumbnails->thread)
        return;
    g_mutex_lock(&thumbnails->lock);
    thumbnails->stopping = true;
    g_cond_signal(&thumbnails->asked);
    g_mutex_unlock(&thumbnails->lock);
    g_thread_join(thumbnails->thread);
    g_hash_table_unref(thumbnails->surfaces);
    g_array_unref(thumbnails->wanted);
    g_cond_clear(&thumbnails->asked);
    g_mutex_clear(&thumbnails->lock);
    ss_reader_close(&thumbnails->reader);
    *thumbnails = (Thumbnails){0};
}

void thumbnails_begin(Thumbnails *thumbnails) {
    g_mutex_lock(&thumbnails->lock);
    g_array_set_size(thumbnails->wanted, 0);
    if (g_hash_table_size(thumbnails->surfaces) > MOST_KEPT)
        g_hash_table_remove_all(thumbnails->surfaces);
    thumbnails->unseen = false;
    g_mutex_unlock(&thumbnails->lock);
}

cairo_surface_t *thumbnails_get(Thumbnails *thumbnails, const FrameLog *log, int64_t frame) {
    void *surface = NULL;
    g_mutex_lock(&thumbnails->lock);
    if (!g_hash_table_lookup_extended(thumbnails->surfaces, key_of(frame), NULL, &surface)) {
        const WantedThumbnail wanted = {ss_log_position(log, &thumbnails->video, frame),
                                        ss_log_position(log, &thumbnails->video, ss_log_keyframe(log, frame))};
        g_array_append_val(thumbnails->wanted, wanted);
        g_cond_signal(&thumbnails->asked);
    }
    g_mutex_unlock(&thumbnails->lock);
    return surface;
}

bool thumbnails_pending(Thumbnails *thumbnails) {
    if (!thumbnails->thread)
        return false;
    g_mutex_lock(&thumbnails->lock);
    const bool pending = thumbnails->wanted->len || thumbnails->decoding || thumbnails->unseen;
    g_mutex_unlock(&thumbnails->lock);
    return pending;
}
