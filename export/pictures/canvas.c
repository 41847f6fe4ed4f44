#include "export/pictures/canvas.h"

#include "base/bundled.h"
#include "base/error.h"

#include <fontconfig/fontconfig.h>

#ifdef __SANITIZE_ADDRESS__
/* Fontconfig keeps its caches behind offsets, which LeakSanitizer cannot follow. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
__attribute__((visibility("default"))) const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig\n";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif

void ss_set_colour(cairo_t *canvas, uint32_t colour, double opacity) {
    cairo_set_source_rgba(canvas, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0, (colour & 255) / 255.0, opacity);
}

void ss_fill_box(cairo_t *canvas, uint32_t colour, double x, double y, double width, double height) {
    ss_set_colour(canvas, colour, 1);
    cairo_rectangle(canvas, x, y, width, height);
    cairo_fill(canvas);
}

/* A build that brings its own fonts needs no Fontconfig settings on the machine. */
static void *use_bundled_fonts(void *settings_path) {
    g_autofree char *path = ss_bundled_path(settings_path);
    FcConfig *settings = FcConfigCreate();
    if (FcConfigParseAndLoad(settings, (const FcChar8 *)path, FcTrue))
        FcConfigSetCurrent(settings);
    FcConfigDestroy(settings);
    return NULL;
}

PangoLayout *ss_text_layout(cairo_t *canvas, TextStyle style, const char *text) {
    static GOnce fonts = G_ONCE_INIT;
    if (*FONT_SETTINGS)
        g_once(&fonts, use_bundled_fonts, FONT_SETTINGS);
    PangoLayout *layout = pango_cairo_create_layout(canvas);
    PangoFontDescription *font = pango_font_description_from_string(style.bold ? "Sans Bold" : "Sans");
    pango_font_description_set_absolute_size(font, style.size * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_text(layout, text, -1);
    if (style.max_width > 0) {
        pango_layout_set_width(layout, (int)(style.max_width * PANGO_SCALE));
        pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    }
    return layout;
}

double ss_draw_text(cairo_t *canvas, TextStyle style, double x, double y, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    PangoLayout *layout = ss_text_layout(canvas, style, text);
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    ss_set_colour(canvas, style.colour, 1);
    cairo_move_to(canvas, (int)(x - width * 0.5 * style.alignment), y);
    pango_cairo_show_layout(canvas, layout);
    cairo_new_path(canvas);
    g_object_unref(layout);
    return width;
}

static uint32_t *surface_row(cairo_surface_t *surface, int y) {
    return (uint32_t *)(cairo_image_surface_get_data(surface) + (size_t)y * cairo_image_surface_get_stride(surface));
}

cairo_surface_t *ss_surface_of_bitmap(const Bitmap *bitmap) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, bitmap->width, bitmap->height);
    const int next = bitmap->channels == 3 ? 1 : 0; /* a gray picture's one channel is read three times */
    const uint8_t *pixel = bitmap->pixels;
    for (int y = 0; y < cairo_image_surface_get_height(surface); y++) {
        uint32_t *row = surface_row(surface, y);
        for (int x = 0; x < bitmap->width; x++, pixel += bitmap->channels)
            row[x] = (uint32_t)(pixel[0] << 16 | pixel[next] << 8 | pixel[2 * next]);
    }
    cairo_surface_mark_dirty(surface);
    return surface;
}

bool ss_bitmap_of_surface(cairo_surface_t *surface, Bitmap *bitmap, shotseg_error *error) {
    cairo_surface_flush(surface);
    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS)
        return ss_out_of_memory(error);
    const int width = cairo_image_surface_get_width(surface), height = cairo_image_surface_get_height(surface);
    if (!ss_bitmap_new(bitmap, width, height, 3, error))
        return false;
    uint8_t *pixel = bitmap->pixels;
    for (int y = 0; y < height; y++) {
        const uint32_t *row = surface_row(surface, y);
        for (int x = 0; x < width; x++, pixel += 3) {
            pixel[0] = row[x] >> 16;
            pixel[1] = row[x] >> 8;
            pixel[2] = row[x];
        }
    }
    return true;
}
