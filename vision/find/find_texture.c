#include "base/error.h"
#include "base/text.h"
#include "vision/find/find.h"
#include "vision/find/texture.h"
#include "vision/pictures.h"

static bool read_texture(Runner *runner, const char *path, int64_t frame, Texture *texture, shotseg_error *error) {
    Bitmap picture, gray = {0};
    if (!ss_read_picture(path, frame, 0, &picture, error))
        return false;
    bool described = ss_gray_copy(&picture, &gray, error);
    if (described)
        described = ss_texture_of(runner, gray.pixels, ss_extent(&picture), texture, error);
    if (!described)
        ss_name_file(error, path);
    ss_bitmap_free(&picture);
    ss_bitmap_free(&gray);
    return described;
}

/* An example's label is the name of its top folder within the folder searched. NULL for a file that is in none. */
static char *label_of(const char *folder, const char *path) {
    const char *name = path + strlen(folder);
    name += strspn(name, "/");
    const char *end = strchr(name, '/');
    if (!end)
        return NULL;
    g_autofree char *bytes = g_strndup(name, end - name);
    return ss_printable(bytes);
}

/* The files are in order, so those of a label follow each other. */
static void read_examples(Search *search, GArray *examples, GPtrArray *labels) {
    for (guint i = 0; i < search->files->len; i++) {
        g_autofree char *label = label_of(search->folder, search->files->pdata[i]);
        Texture texture;
        shotseg_error error;
        if (!label)
            continue;
        if (!read_texture(&search->runner, search->files->pdata[i], 0, &texture, &error)) {
            search->warn("%s", error.message);
            continue;
        }
        if (!labels->len || strcmp(labels->pdata[labels->len - 1], label) != 0)
            g_ptr_array_add(labels, g_steal_pointer(&label));
        texture.label = (int)labels->len - 1;
        g_array_append_val(examples, texture);
    }
}

static json_t *ranked_labels(int *votes, const GPtrArray *labels, int top) {
    json_t *ranked = json_array();
    for (int place = 0; place < top; place++) {
        guint best = 0;
        for (guint i = 1; i < labels->len; i++)
            if (votes[i] > votes[best])
                best = i;
        if (!votes[best])
            break;
        json_array_append_new(
            ranked, json_pack("{ss sf}", "label", labels->pdata[best], "share", (double)votes[best] / TEXTURE_SQUARES));
        votes[best] = 0;
    }
    return ranked;
}

bool ss_find_texture(Search *search, shotseg_error *error) {
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(Texture));
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    read_examples(search, examples, labels);
    if (labels->len < 2)
        return ss_fail(error, SHOTSEG_ERROR_INPUT,
                       "%s: holds neither results nor two or more folders of example pictures", search->folder);
    for (int i = 0; i < search->image_count; i++) {
        Texture texture;
        if (!read_texture(&search->runner, search->images[i], search->frame, &texture, error))
            return false;
        g_autofree int *votes = g_new0(int, labels->len);
        ss_texture_votes(&texture, (const Texture *)examples->data, examples->len, search->runner.launch.threads,
                         votes);
        json_object_set_new(json_array_get(search->answers, i), "labels", ranked_labels(votes, labels, search->top));
    }
    return true;
}
