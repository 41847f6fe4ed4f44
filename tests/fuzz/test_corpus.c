/* Replays the fuzzers' seeds and findings, and seeded changes to them. */
#include "tests/support/test.h"

#include "base/random.h"
#include "tests/fuzz/targets.h"

#include <glib.h>

enum { CHANGES = 200 };

static void replay_file(const FuzzTarget *target, const char *path) {
    g_autofree char *bytes = NULL;
    size_t size;
    require(g_file_get_contents(path, &bytes, &size, NULL) && size);
    target->run((const uint8_t *)bytes, size);
    Random random = {size};
    for (int i = 0; i < CHANGES; i++) {
        const size_t length = i % 4 ? size : 1 + ss_random(&random) % size;
        g_autofree uint8_t *changed = g_memdup2(bytes, length);
        const size_t from = ss_random(&random) % size, to = ss_random(&random) % length;
        changed[to] = (uint8_t)bytes[from];
        target->run(changed, length);
    }
}

static void replay_corpus(void **state) {
    (void)state;
    for (const FuzzTarget *target = FUZZ_TARGETS; target->name; target++) {
        g_autofree char *folder = g_build_filename(g_getenv("SHOTSEG_SOURCE"), "tests/fuzz/corpus", target->name, NULL);
        g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
        require(files);
        for (const char *name = g_dir_read_name(files); name; name = g_dir_read_name(files)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            print_message("%s/%s\n", target->name, name);
            replay_file(target, path);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(replay_corpus)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
