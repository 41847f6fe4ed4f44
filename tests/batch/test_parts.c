#include "tests/support/test.h"

#include "base/random.h"
#include "tools/batch/list.h"
#include "tools/batch/names.h"
#include "tools/batch/pool.h"

#include <glib.h>

static bool join(void *user, const char *path, shotseg_error *error) {
    (void)error;
    g_string_append_printf(user, "%s|", path);
    return true;
}

/* NULL if the list is refused. */
static char *entries(const char *bytes, size_t size) {
    GString *joined = g_string_new(NULL);
    FILE *stream = fmemopen((void *)bytes, size, "r");
    require(stream);
    const bool read = ss_list_read(stream, "list", join, joined, NULL);
    fclose(stream);
    return g_string_free(joined, !read);
}

#define expect_entries(bytes, expected)                             \
    do {                                                            \
        g_autofree char *found = entries(bytes, sizeof(bytes) - 1); \
        assert_string_equal(found ? found : "refused", expected);   \
    } while (0)

static void lists_as_people_save_them(void **state) {
    (void)state;
    expect_entries("a b\nc", "a b|c|");
    expect_entries("\xef\xbb\xbfx\r\n\r\ny \ry2\r", "x|y|y2|");
    expect_entries("\"a,\"\"b\"\"\"\n\"\n", "a,\"b\"|\"|");
    expect_entries("a\nb \0c\0", "a\nb |c|");
    expect_entries("\xff\xfex\0", "refused");
}

static void long_lists_lose_nothing(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < 40; round++) {
        g_autoptr(GString) list = g_string_new(NULL);
        g_autoptr(GString) expected = g_string_new(NULL);
        for (int i = 0; i < 30; i++) {
            g_autofree char *path = g_strnfill(ss_between(&random, 1, i % 2 ? 9 : PATH_MAX - 1), (char)('a' + i % 26));
            g_string_append_c(g_string_append(list, path), round % 2 ? '\n' : '\0');
            join(expected, path, NULL);
        }
        g_autofree char *found = entries(list->str, list->len);
        assert_string_equal(found, expected->str);
    }
    g_autofree char *too_long = g_strnfill(PATH_MAX, 'a');
    assert_null(entries(too_long, PATH_MAX));
}

static void names_stay_inside_and_off_outputs(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"a/x.mp4", "a/x.mp4"},
                                           {"/a//./x.mp4", "a/x.mp4"},
                                           {"../../x.mp4", "x.mp4"},
                                           {"x.mp4.json/y.mp4", "x.mp4.json~/y.mp4"},
                                           {".shotseg/lock", ".shotseg~/lock"},
                                           {"..", "~"}};
    for (size_t i = 0; i < SS_COUNT(cases); i++) {
        g_autofree char *name = ss_name_of(cases[i][0]);
        assert_string_equal(name, cases[i][1]);
    }
}

static void shards_are_even_and_fixed_for_good(void **state) {
    (void)state;
    int counts[8] = {0};
    for (int i = 0; i < 8000; i++) {
        g_autofree char *name = g_strdup_printf("tape/%05d.mxf", i);
        int holders = 0;
        for (int shard = 0; shard < 8; shard++)
            if (ss_shard_holds((Shard){shard, 8}, name))
                counts[shard]++, holders++;
        assert_int_equal(holders, 1);
    }
    for (int shard = 0; shard < 8; shard++)
        assert_in_range(counts[shard], 900, 1100);
    /* The SHA-256 of "abc" begins ba7816bf8f01cfea. */
    assert_true(ss_shard_holds((Shard){0xba7816bf8f01cfeaU % 1000, 1000}, "abc"));
}

static void workers_suit_the_machine(void **state) {
    (void)state;
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    assert_int_equal(ss_pool_size(&options, 16, 0, 1 << 30), 16);
    assert_int_equal(ss_pool_size(&options, 16, 1, 1 << 20), 21);
    assert_in_range(ss_pool_size(&options, 16, 1, 1 << 30), 2, 8);
    assert_int_equal(ss_pool_size(&options, 2, 4, 1 << 30), 4);
    options.decoder = SHOTSEG_DECODER_CPU;
    assert_int_equal(ss_pool_size(&options, 16, 1, 1 << 20), 16);
    assert_int_equal(ss_pool_threads(16, 16, 1e-4), 1);
    assert_int_equal(ss_pool_threads(16, 8, 1.0 / 8), 2);
    assert_int_equal(ss_pool_threads(16, 16, 1), 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_as_people_save_them), cmocka_unit_test(long_lists_lose_nothing),
        cmocka_unit_test(names_stay_inside_and_off_outputs), cmocka_unit_test(shards_are_even_and_fixed_for_good),
        cmocka_unit_test(workers_suit_the_machine)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
