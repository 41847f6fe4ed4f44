/* Each allocation of a detection fails in turn. The outcome is the right result or "out of memory", and nothing leaks.
 */
#include "result/result.h"
#include "tests/support/test.h"

#include <jansson.h>
#include <libavcodec/packet.h>
#include <libavutil/frame.h>
#include <libavutil/log.h>
#include <stdatomic.h>

static atomic_long left = -1; /* until the one that fails */

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's --wrap sets these names
#define WRAP(type, name, parameters, arguments)              \
    type __real_##name parameters;                           \
    type __wrap_##name parameters;                           \
    type __wrap_##name parameters {                          \
        return left-- == 0 ? NULL : __real_##name arguments; \
    }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(char *, strdup, (const char *text), (text))
WRAP(void *, av_malloc, (size_t size), (size))
WRAP(void *, av_calloc, (size_t count, size_t size), (count, size))
WRAP(AVFrame *, av_frame_alloc, (void), ())
WRAP(AVPacket *, av_packet_alloc, (void), ())
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static void every_allocation_may_fail(void **state) {
    (void)state;
    shell("ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x48:d=1 -f lavfi -i smptebars=s=64x48:d=1 -filter_complex "
          "concat -g 6 two.ts");
    json_set_alloc_funcs(__wrap_malloc, free);
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.threads = 2;
    options.backend = SHOTSEG_BACKEND_OMP;
    long refusals = 0;
    for (long failing = 0;; failing++) {
        shotseg_error error = {0};
        left = failing;
        shotseg_context *context = shotseg_open(&options, &error);
        shotseg_result *result = context ? shotseg_detect(context, "two.ts", &error) : NULL;
        const bool failed_one = atomic_exchange(&left, -1) < 0;
        if (result) {
            require(result->complete && result->video.frames == 50 && result->transitions.count == 1);
            assert_int_equal(result->transitions.items[0].start.frame, 25);
        } else if (error.status != SHOTSEG_ERROR_MEMORY) {
            fail_msg("allocation %ld: %s", failing, error.message);
        }
        refusals += !result;
        shotseg_result_free(result);
        shotseg_close(context);
        if (!failed_one)
            break;
    }
    assert_true(refusals > 100);
}

int main(void) {
    av_log_set_level(AV_LOG_QUIET);
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
