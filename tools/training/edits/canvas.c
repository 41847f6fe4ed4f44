#include "tools/training/edits/canvas.h"

#include "compute/arithmetic.h"
#include "compute/vectors.h"

#include <glib.h>

float ss_wander(uint32_t seed, float time) {
    const int step = (int)floorf(time);
    const float from = ss_hash(seed, step, 0), to = ss_hash(seed, step + 1, 0);
    return 2 * (from + (to - from) * ss_ease(time - (float)step)) - 1;
}

Canvas ss_canvas(int width, int height) {
    return (Canvas){width, height, g_new0(Pixel, (size_t)width * height)};
}

void ss_canvas_fill(Canvas *canvas, Pixel colour) {
    for (int i = 0; i < canvas->width * canvas->height; i++)
        canvas->pixels[i] = colour;
}

/* From any place to 0..1. */
SS_SHARED float reflected(float place) {
    const float periods = (place + 1) * 0.25f + 64.5f;
    return 2 * fabsf(periods - (float)(int)periods - 0.5f);
}

VECTORISED(, ss_canvas_shoot, (Canvas * canvas, const uint8_t *picture, PictureSize size, CameraView view, float share),
           (canvas, picture, size, view, share)) {
    const float cosine = cosf(view.roll) / view.zoom, sine = sinf(view.roll) / view.zoom, side = view.mirrored ? -1 : 1;
    const uint8_t *u = picture + size.width * size.height, *v = u + size.chroma_width * size.chroma_height;
    const int width = SS_MIN(canvas->width, MAX_ANALYSIS_WIDTH);
    for (int row = 0; row < canvas->height; row++) {
        const float y = (float)(2 * row + 1) / (float)canvas->height - 1;
        int luma_at[MAX_ANALYSIS_WIDTH], chroma_at[MAX_ANALYSIS_WIDTH];
        float right[MAX_ANALYSIS_WIDTH], down[MAX_ANALYSIS_WIDTH];
        for (int column = 0; column < width; column++) {
            const float x = side * ((float)(2 * column + 1) / (float)width - 1);
            const float across = reflected(view.centre.x + cosine * x - sine / ASPECT * y);
            const float along = reflected(view.centre.y + sine * ASPECT * x + cosine * y);
            const float sx = across * ((float)size.width - 1.001f), sy = along * ((float)size.height - 1.001f);
            luma_at[column] = (int)sy * size.width + (int)sx;
            chroma_at[column] = (int)(along * ((float)size.chroma_height - 0.01f)) * size.chroma_width +
                                (int)(across * ((float)size.chroma_width - 0.01f));
            right[column] = sx - (float)(int)sx;
            down[column] = sy - (float)(int)sy;
        }
        Pixel *out = canvas->pixels + row * width;
        for (int column = 0; column < width; column++) {
            const uint8_t *a = picture + luma_at[column], *b = a + size.width;
            const float above = (float)a[0] + (float)(a[1] - a[0]) * right[column];
            const float below = (float)b[0] + (float)(b[1] - b[0]) * right[column];
            const Pixel stored = {above + (below - above) * down[column], u[chroma_at[column]], v[chroma_at[column]]};
            out[column] = ss_mix(out[column], (stored - (Pixel){16, 128, 128}) * (1.f / 219), share);
        }
    }
}

static void blur_lines(Pixel *pixels, int lines, int line_step, int length, int step, float radius) {
    const int whole = (int)radius;
    const float part = radius - (float)whole, scale = 1 / (2 * radius + 1);
    for (int line = 0; radius > 0.05f && line < lines; line++) {
        Pixel copy[MAX_ANALYSIS_WIDTH] = {{0}}, *at = pixels + line * line_step, sum = {0};
        for (int i = 0; i < length; i++)
            copy[i] = at[i * step];
        for (int i = -whole; i <= whole; i++)
            sum += copy[ss_clamp(i, 0, length - 1)];
        for (int i = 0; i < length; i++) {
            const Pixel ahead = copy[ss_min(i + whole + 1, length - 1)];
            at[i * step] = (sum + (ahead + copy[ss_max(i - whole - 1, 0)]) * part) * scale;
            sum += ahead - copy[ss_max(i - whole, 0)];
        }
    }
}

void ss_canvas_blur(Canvas *canvas, CanvasPoint radius) {
    const int width = canvas->width, height = canvas->height;
    blur_lines(canvas->pixels, height, width, width, 1, fminf(radius.x, 1) * (float)width / 2);
    blur_lines(canvas->pixels, width, 1, height, width, fminf(radius.y, 1) * (float)height / 2);
}

void ss_canvas_clip(Canvas *canvas) {
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        const Pixel pixel = canvas->pixels[i];
        if (pixel[0] >= 0 && pixel[0] <= 1)
            continue;
        canvas->pixels[i] = pixel * ss_unit(1 - 5 * SS_MAX(-pixel[0], pixel[0] - 1));
        canvas->pixels[i][0] = ss_unit(pixel[0]);
    }
}
