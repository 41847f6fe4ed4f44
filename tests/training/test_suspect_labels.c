#include "tests/support/test.h"
#include "tools/training/suspect_labels.h"

enum { FRAMES = 200, PIXELS = 2 };

static void expect(const GArray *labels, size_t index, Label wanted) {
    assert_int_equal(ss_label(labels, index)->last, wanted.last);
    assert_int_equal(ss_label(labels, index)->first, wanted.first);
    assert_int_equal(ss_label(labels, index)->kind, wanted.kind);
}

static void only_a_cut_beside_a_fade_is_ignored(void **state) {
    (void)state;
    uint8_t pictures[FRAMES][PIXELS];
    for (int frame = 0; frame < FRAMES; frame++) {
        const bool black = (frame >= 50 && frame < 55) || (frame >= 120 && frame < 130);
        pictures[frame][0] = 16;
        pictures[frame][1] = black ? 16 : frame >= 55 && frame < 65 ? 16 + 15 * (frame - 54) : 181;
    }
    require(g_file_set_contents("pictures", (const char *)pictures, sizeof pictures, NULL));
    g_autoptr(GMappedFile) mapped = g_mapped_file_new("pictures", FALSE, NULL);
    g_autoptr(GArray) labels = ss_labels_new();
    const Label given[] = {
        {9, 10, SHOTSEG_CUT}, {49, 50, SHOTSEG_CUT}, {119, 120, SHOTSEG_CUT}, {129, 130, SHOTSEG_CUT}};
    g_array_append_vals(labels, given, G_N_ELEMENTS(given));
    ss_ignore_suspect_labels(&(Footage){.labels = labels, .frames = FRAMES, .analysed = mapped},
                             (PictureSize){PIXELS, 1});
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++)
        expect(labels, i, i == 1 ? (Label){49, 65, LABEL_IGNORE} : given[i]);
}

static void a_cut_labelled_one_frame_off_is_moved(void **state) {
    (void)state;
    uint8_t pictures[FRAMES][PIXELS];
    for (int frame = 0; frame < FRAMES; frame++)
        pictures[frame][0] = pictures[frame][1] = frame / 40 % 2 ? 200 : 60;
    pictures[160][0] = pictures[160][1] = 130; /* a blended frame, which belongs to either side */
    require(g_file_set_contents("steps", (const char *)pictures, sizeof pictures, NULL));
    g_autoptr(GMappedFile) mapped = g_mapped_file_new("steps", FALSE, NULL);
    g_autoptr(GArray) labels = ss_labels_new();
    static const int GIVEN[] = {20, 39, 80, 121, 161}, WANTED[] = {20, 40, 80, 120, 161};
    for (size_t i = 0; i < G_N_ELEMENTS(GIVEN); i++)
        g_array_append_vals(labels, &(Label){GIVEN[i] - 1, GIVEN[i], SHOTSEG_CUT}, 1);
    ss_align_cut_labels(&(Footage){.labels = labels, .frames = FRAMES, .analysed = mapped}, (PictureSize){PIXELS, 1});
    for (size_t i = 0; i < G_N_ELEMENTS(WANTED); i++)
        expect(labels, i, (Label){WANTED[i] - 1, WANTED[i], SHOTSEG_CUT});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_cut_beside_a_fade_is_ignored),
                                       cmocka_unit_test(a_cut_labelled_one_frame_off_is_moved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
