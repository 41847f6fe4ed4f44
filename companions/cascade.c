#include "companions/cascade.h"

#include "core/error.h"

#include <errno.h>
#include <glib.h>
#include <libxml/parser.h>
#include <sys/stat.h>

enum { MAX_CASCADE_BYTES = 16 << 20, LEAST_WINDOW = 8, LARGEST_WINDOW = 128 };

/* OpenCV lowers each stage's threshold by this much, and its cascades were trained that way. */
static const double STAGE_SLACK = 1e-5;

#define EACH_CHILD(node, parent) \
    for (xmlNode * (node) = xmlFirstElementChild(parent); (node); (node) = xmlNextElementSibling(node))

static xmlNode *child(xmlNode *parent, const char *name) {
    EACH_CHILD(node, parent) {
        if (xmlStrEqual(node->name, BAD_CAST name))
            return node;
    }
    return NULL;
}

/* False unless the element holds exactly `count` numbers, each of a size that an int can hold. */
static bool read_numbers(xmlNode *node, double *numbers, int count) {
    char *text = (char *)xmlNodeGetContent(node), *next = text;
    bool read = text != NULL;
    for (int i = 0; read && i < count; i++) {
        const char *start = next;
        numbers[i] = g_ascii_strtod(start, &next);
        read = next > start && fabs(numbers[i]) < 1e9;
    }
    read = read && !*g_strchug(next);
    xmlFree(text);
    return read;
}

static bool read_feature(xmlNode *feature, Extent window, HaarTest *test) {
    double tilted = 0, values[5];
    read_numbers(child(feature, "tilted"), &tilted, 1);
    int count = 0;
    EACH_CHILD(rectangle, child(feature, "rects")) {
        if (count == HAAR_RECTANGLES || !read_numbers(rectangle, values, 5))
            return false;
        const Box box = {(int)values[0], (int)values[1], (int)values[2], (int)values[3]};
        if (box.x < 0 || box.y < 0 || box.width < 0 || box.height < 0 || box.x + box.width > window.width ||
            box.y + box.height > window.height)
            return false;
        test->boxes[count] = box;
        test->weights[count++] = (float)values[4];
    }
    return count > 0 && tilted == 0;
}

static bool read_test(HaarCascade *cascade, xmlNode *classifier, const GPtrArray *features) {
    double node[4], leaves[2];
    if (!read_numbers(child(classifier, "internalNodes"), node, 4) ||
        !read_numbers(child(classifier, "leafValues"), leaves, 2) || node[2] < 0 || node[2] >= features->len)
        return false;
    HaarTest test = {.threshold = (float)node[3], .below = (float)leaves[0], .above = (float)leaves[1]};
    return read_feature(features->pdata[(int)node[2]], cascade->window, &test) && SS_APPEND(cascade->tests, test);
}

static bool read_stage(HaarCascade *cascade, xmlNode *stage, const GPtrArray *features) {
    const int first = (int)cascade->tests.count;
    EACH_CHILD(classifier, child(stage, "weakClassifiers")) {
        if (!read_test(cascade, classifier, features))
            return false;
    }
    double threshold;
    return (int)cascade->tests.count > first && read_numbers(child(stage, "stageThreshold"), &threshold, 1) &&
           SS_APPEND(cascade->stages,
                     (CascadeStage){first, (int)cascade->tests.count, (float)(threshold - STAGE_SLACK)});
}

static bool read_cascade(HaarCascade *cascade, xmlNode *root) {
    double width, height;
    if (!read_numbers(child(root, "width"), &width, 1) || !read_numbers(child(root, "height"), &height, 1) ||
        fmin(width, height) < LEAST_WINDOW || fmax(width, height) > LARGEST_WINDOW)
        return false;
    cascade->window = (Extent){(int)width, (int)height};
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    EACH_CHILD(feature, child(root, "features")) g_ptr_array_add(features, feature);
    EACH_CHILD(stage, child(root, "stages")) {
        if (!read_stage(cascade, stage, features))
            return false;
    }
    return cascade->stages.count > 0;
}

bool ss_haar_load(HaarCascade *cascade, const char *path, shotseg_error *error) {
    *cascade = (HaarCascade){0};
    const char *hint = path ? "" : "; install opencv-data, or name a cascade with --cascade";
    path = path ? path : DEFAULT_CASCADE;
    struct stat status;
    if (stat(path, &status) != 0)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s: %s%s", path, g_strerror(errno), hint);
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_CASCADE_BYTES)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s: a cascade is a file of at most 16 MiB", path);
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(path, &text, &size, NULL))
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s: cannot be read", path);
    xmlDoc *document =
        xmlReadMemory(text, (int)size, NULL, NULL, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    const bool read =
        document && !document->intSubset && read_cascade(cascade, child(xmlDocGetRootElement(document), "cascade"));
    xmlFreeDoc(document);
    if (read)
        return true;
    ss_haar_free(cascade);
    return ss_fail(error, SHOTSEG_ERROR_MODEL,
                   "%s: not an OpenCV cascade of upright Haar features with one decision each", path);
}

void ss_haar_free(HaarCascade *cascade) {
    free(cascade->tests.items);
    free(cascade->stages.items);
    *cascade = (HaarCascade){0};
}
