#include "vision/describe/haar.h"

#include "base/bundled.h"
#include "base/error.h"

#include <errno.h>
#include <glib.h>
#include <sys/stat.h>

enum { MAX_CASCADE_BYTES = 16 << 20, LEAST_WINDOW = 8, LARGEST_WINDOW = 128, DEEPEST = 16 };

/* OpenCV lowers each stage's threshold by this much, and its cascades were trained that way. */
static const double STAGE_SLACK = 1e-5;

/* A node of the document. */
typedef struct {
    char *name;
    GString *text;
    GPtrArray *children;
} Element;

static void free_element(void *data) {
    Element *element = data;
    g_free(element->name);
    g_string_free(element->text, TRUE);
    g_ptr_array_unref(element->children);
    g_free(element);
}

static Element *new_element(const char *name) {
    Element *element = g_new(Element, 1);
    *element = (Element){g_strdup(name), g_string_new(NULL), g_ptr_array_new_with_free_func(free_element)};
    return element;
}

static void open_element(GMarkupParseContext *context, const char *name, const char **keys, const char **values,
                         void *open, GError **error) {
    (void)context;
    (void)keys;
    (void)values;
    const Element *parent = g_queue_peek_head(open);
    g_queue_push_head(open, new_element(name));
    g_ptr_array_add(parent->children, g_queue_peek_head(open));
    if (g_queue_get_length(open) > DEEPEST)
        g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "too deep");
}

static void close_element(GMarkupParseContext *context, const char *name, void *open, GError **error) {
    (void)context;
    (void)name;
    (void)error;
    g_queue_pop_head(open);
}

static void add_text(GMarkupParseContext *context, const char *text, gsize size, void *open, GError **error) {
    (void)context;
    (void)error;
    g_string_append_len(((Element *)g_queue_peek_head(open))->text, text, (gssize)size);
}

static bool parse_document(const char *text, Element *document) {
    static const GMarkupParser parser = {open_element, close_element, add_text};
    g_autoptr(GQueue) open = g_queue_new();
    g_queue_push_head(open, document);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, open, NULL);
    const char *start = strchr(text, '<');
    if (!start)
        return false;
    if (!g_markup_parse_context_parse(context, start, -1, NULL))
        return false;
    return g_markup_parse_context_end_parse(context, NULL);
}

/* An element's child by index. NULL if there is no such child, or if `parent` is NULL. */
static const Element *nth(const Element *parent, size_t index) {
    return parent && index < parent->children->len ? parent->children->pdata[index] : NULL;
}

static const Element *child(const Element *parent, const char *name) {
    size_t i = 0;
    while (nth(parent, i) && strcmp(nth(parent, i)->name, name) != 0)
        i++;
    return nth(parent, i);
}

/* False unless the element holds exactly `count` numbers, each of a size that an int can hold. */
static bool read_numbers(const Element *element, double *numbers, int count) {
    if (!element)
        return false;
    char *next = element->text->str;
    for (int i = 0; i < count; i++) {
        const char *start = next;
        numbers[i] = g_ascii_strtod(start, &next);
        if (next == start || !(fabs(numbers[i]) < 1e9))
            return false;
    }
    return !next[strspn(next, " \t\r\n")];
}

static bool read_feature(const Element *feature, Extent window, HaarTest *test) {
    double tilted = 0, values[5];
    read_numbers(child(feature, "tilted"), &tilted, 1);
    const Element *rectangles = child(feature, "rects");
    int count = 0;
    for (; nth(rectangles, count); count++) {
        if (count == HAAR_RECTANGLES)
            return false;
        if (!read_numbers(nth(rectangles, count), values, 5))
            return false;
        const Box box = {(int)values[0], (int)values[1], (int)values[2], (int)values[3]};
        if (box.x < 0 || box.y < 0 || box.width < 0 || box.height < 0 || box.x + box.width > window.width ||
            box.y + box.height > window.height)
            return false;
        test->boxes[count] = box;
        test->weights[count] = (float)values[4];
    }
    return count > 0 && tilted == 0;
}

static bool read_test(HaarCascade *cascade, const Element *classifier, const Element *features) {
    double node[4], leaves[2];
    if (!read_numbers(child(classifier, "internalNodes"), node, 4))
        return false;
    if (!read_numbers(child(classifier, "leafValues"), leaves, 2))
        return false;
    const double feature_index = node[2];
    if (feature_index < 0)
        return false;
    HaarTest test = {.threshold = (float)node[3], .below = (float)leaves[0], .above = (float)leaves[1]};
    if (!read_feature(nth(features, (size_t)feature_index), cascade->window, &test))
        return false;
    return SS_APPEND(cascade->tests, test);
}

static bool read_stage(HaarCascade *cascade, const Element *stage, const Element *features) {
    const int first = (int)cascade->tests.count;
    const Element *classifiers = child(stage, "weakClassifiers");
    for (size_t i = 0; nth(classifiers, i); i++)
        if (!read_test(cascade, nth(classifiers, i), features))
            return false;
    if ((int)cascade->tests.count == first)
        return false;
    double threshold;
    if (!read_numbers(child(stage, "stageThreshold"), &threshold, 1))
        return false;
    return SS_APPEND(cascade->stages,
                     (CascadeStage){first, (int)cascade->tests.count, (float)(threshold - STAGE_SLACK)});
}

static bool read_cascade(HaarCascade *cascade, const Element *root) {
    double width, height;
    if (!read_numbers(child(root, "width"), &width, 1))
        return false;
    if (!read_numbers(child(root, "height"), &height, 1))
        return false;
    if (fmin(width, height) < LEAST_WINDOW || fmax(width, height) > LARGEST_WINDOW)
        return false;
    cascade->window = (Extent){(int)width, (int)height};
    const Element *stages = child(root, "stages"), *features = child(root, "features");
    for (size_t i = 0; nth(stages, i); i++)
        if (!read_stage(cascade, nth(stages, i), features))
            return false;
    return cascade->stages.count > 0;
}

bool ss_haar_load(HaarCascade *cascade, const char *path, shotseg_error *error) {
    *cascade = (HaarCascade){0};
    const char *hint = path ? "" : "; install opencv-data, or name a cascade with --cascade";
    g_autofree char *default_path = ss_bundled_path(DEFAULT_CASCADE);
    if (!path)
        path = default_path;
    struct stat status;
    if (stat(path, &status) != 0)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s: %s%s", path, g_strerror(errno), hint);
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_CASCADE_BYTES)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s: a cascade is a file of at most 16 MiB", path);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s: cannot be read", path);
    Element *document = new_element("");
    bool read = parse_document(text, document);
    if (read)
        read = read_cascade(cascade, child(nth(document, 0), "cascade"));
    free_element(document);
    if (read)
        return true;
    ss_haar_free(cascade);
    return ss_fail(error, SHOTSEG_ERROR_MODEL,
                   "%s: not an OpenCV cascade of upright Haar features with one decision each", path);
}

bool ss_haar_load_profile(HaarCascade *cascade, shotseg_error *error) {
    g_autofree char *default_path = ss_bundled_path(DEFAULT_CASCADE), *folder = g_path_get_dirname(default_path);
    g_autofree char *path = g_build_filename(folder, "haarcascade_profileface.xml", NULL);
    *cascade = (HaarCascade){0};
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    return ss_haar_load(cascade, path, error);
}

void ss_haar_free(HaarCascade *cascade) {
    free(cascade->tests.items);
    free(cascade->stages.items);
    *cascade = (HaarCascade){0};
}
