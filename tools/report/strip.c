#include "tools/report/strip.h"

#include "base/text.h"
#include "decode/frame_reader.h"
#include "export/pictures/image.h"
#include "result/segments.h"
#include "result/shots.h"
#include "tools/batch/names.h"
#include "tools/batch/store.h"

#include <unistd.h>

enum { STILLS = 6, STILL_WIDTH = 192, STILL_HEIGHT = 108, GAP = 4, SECONDS_READ_WHOLE = 30 };

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

json_t *ss_storyboard_stills(const Strips *strips, const char *name) {
    g_autofree char *path = ss_store_output(strips->folder, name, STORYBOARD_SUFFIX "/stills");
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    if (!listing)
        return NULL;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *file = g_dir_read_name(listing); file; file = g_dir_read_name(listing))
        if (ss_image_format_of_path(file, &(ImageFormat){0}))
            g_ptr_array_add(files, ss_url_of_path(file));
    if (!files->len)
        return NULL;
    g_ptr_array_sort(files, by_name);
    const char *first = files->pdata[0], *last = files->pdata[files->len - 1];
    size_t shared = 0;
    while (first[shared] && first[shared] == last[shared])
        shared++;
    json_t *parts = json_pack("[s%]", first, shared);
    for (guint i = 0, count = MIN(files->len, STILLS); i < count; i++)
        json_array_append_new(parts,
                              json_string((char *)files->pdata[(2 * i + 1) * files->len / (2 * count)] + shared));
    return parts;
}

/* Any frame near the time will do, so a long video is read only at its keyframes. */
static bool go_near(Reader *reader, const shotseg_video *video, int64_t pts) {
    if (video->duration > SECONDS_READ_WHOLE) {
        ss_decoder_reset(&reader->decoder);
        reader->ended = false;
        if (av_seek_frame(reader->input.format, reader->input.stream->index, video->first_pts + pts,
                          AVSEEK_FLAG_BACKWARD) < 0)
            return false;
        return ss_reader_next(reader);
    }
    bool read = true;
    while (read && (!reader->timeline.frames || reader->position.pts < pts))
        read = ss_reader_next(reader);
    return read;
}

static bool draw_strip(const shotseg_result *result, Bitmap *strip) {
    const shotseg_span programme = shotseg_result_programme(result);
    const shotseg_span span = programme.start.frame < programme.end.frame ? programme : ss_result_span(result);
    Reader reader;
    if (!ss_reader_open_video(&reader, &result->video, 0, NULL))
        return false;
    reader.decoder.codec->skip_loop_filter = AVDISCARD_ALL;
    Display display = {0};
    Bitmap still;
    int drawn = 0;
    for (; drawn < MIN(STILLS, span.end.frame - span.start.frame); drawn++) {
        const int64_t pts = span.start.pts + av_rescale(span.end.pts - span.start.pts, 2 * drawn + 1, 2 * STILLS + 1);
        bool reached = go_near(&reader, &result->video, pts);
        if (!reached && drawn == 0) /* a video that cannot seek still gets its first frame */
            reached = ss_reader_next(&reader);
        if (!reached)
            break;
        if (!ss_display_frame(&display, reader.frame, &result->video, STILL_WIDTH, STILL_HEIGHT, &still, NULL))
            break;
        if (!drawn)
            ss_bitmap_new(strip, STILLS * (still.width + GAP) - GAP, still.height, 3, NULL);
        const int cell = (strip->width + GAP) / STILLS;
        for (int y = 0; strip->pixels && y < MIN(still.height, strip->height); y++)
            memcpy(strip->pixels + 3 * (y * strip->width + drawn * cell), still.pixels + 3 * y * still.width,
                   3 * (size_t)MIN(still.width, cell - GAP));
        ss_bitmap_free(&still);
    }
    ss_display_free(&display);
    ss_reader_close(&reader);
    return strip->pixels;
}

bool ss_may_be_readable(const shotseg_video *video) {
    if (!video->path)
        return false;
    if (video->sequence)
        return true;
    if (!video->fingerprint)
        return false;
    if (access(video->path, R_OK) == 0)
        return true;
    return errno == ENOTDIR; /* the path leads into a tar or zip file */
}

static bool write_strip(const shotseg_result *result, const char *path) {
    g_autofree char *parent = g_path_get_dirname(path);
    Bitmap strip = {0};
    if (!draw_strip(result, &strip))
        return false;
    bool written = g_mkdir_with_parents(parent, 0777) == 0;
    if (written)
        written = ss_write_image(path, &strip, NULL);
    ss_bitmap_free(&strip);
    return written;
}

json_t *ss_own_strip(Strips *strips, const char *name, const shotseg_result *result) {
    const shotseg_video *video = &result->video;
    const Digest digest = ss_digest("%s %s", name, video->fingerprint ? video->fingerprint : "");
    g_autofree char *url = g_strdup_printf(STATE_FOLDER "/strips/%.2s/%.14s.jpg", digest.hex, digest.hex + 2);
    g_autofree char *path = g_build_filename(strips->folder, url, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return json_string(url);
    if (!ss_may_be_readable(video))
        return NULL;
    if (strips->seconds_left <= 0) {
        strips->put_off++;
        return NULL;
    }
    const int64_t start = g_get_monotonic_time();
    const bool made = write_strip(result, path);
    strips->seconds_left -= (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (!made)
        return NULL;
    return json_string(url);
}
