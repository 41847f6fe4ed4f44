#include "export/pictures/image.h"

#include "base/error.h"
#include "base/output/file.h"
#include "export/pictures/encoders.h"

static const struct {
    const char *name, *extension;
    GBytes *(*encode)(const Bitmap *bitmap, shotseg_error *error);
} FORMATS[] = {{"JPEG", "jpg", ss_encode_jpeg}, {"PNG", "png", ss_encode_png}, {"WebP", "webp", ss_encode_webp}};

const char *ss_image_extension(ImageFormat format) {
    return FORMATS[format].extension;
}

bool ss_image_format_of_path(const char *path, ImageFormat *format) {
    *format = IMAGE_JPEG;
    const char *dot = strrchr(path, '.');
    if (!dot)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (g_ascii_strcasecmp(dot + 1, FORMATS[i].extension) == 0 ||
            g_ascii_strcasecmp(dot + 1, FORMATS[i].name) == 0) {
            *format = (ImageFormat)i;
            return true;
        }
    return false;
}

void ss_cannot_encode(ImageFormat format, const Bitmap *bitmap, shotseg_error *error) {
    ss_set_error(error, SHOTSEG_ERROR_OUTPUT, "cannot encode a %s picture of %dx%d", FORMATS[format].name,
                 bitmap->width, bitmap->height);
}

GBytes *ss_encode_image(const Bitmap *bitmap, ImageFormat format, shotseg_error *error) {
    return FORMATS[format].encode(bitmap, error);
}

bool ss_write_image(const char *path, const Bitmap *bitmap, shotseg_error *error) {
    ImageFormat format;
    if (!ss_image_format_of_path(path, &format))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "%s: a picture's name must end in .png, .jpg or .webp", path);
    g_autoptr(GBytes) bytes = ss_encode_image(bitmap, format, error);
    if (!bytes) {
        ss_name_file(error, path);
        return false;
    }
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), file.stream);
    return ss_file_commit(&file, error);
}
