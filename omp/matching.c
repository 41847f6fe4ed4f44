#include "compute/blocks.h"
#include "omp/stages.h"

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* Each search leaves the least key of every block. */

#ifdef __x86_64__
/* One instruction sums the differences in a row of `lanes` blocks, each in the low half of 64 bits. `bits` is a
 * vector's size. */
#define SEARCH_WITH(name, prefix, bits, least)                                                                      \
    static void name(const Level *earlier, const Level *later, int columns, int count, uint32_t *keys) {            \
        for (int block = 0; block < count; block += (bits) / 64) {                                                  \
            const int x = MARGIN_X + block % columns * BLOCK_WIDTH, y = MARGIN_Y + block / columns * BLOCK_HEIGHT;  \
            __m##bits##i rows[BLOCK_HEIGHT], shifted[BLOCK_HEIGHT + 2 * SEARCH_Y],                                  \
                best = prefix##_set1_epi32(INT32_MAX);                                                              \
            for (int row = 0; row < BLOCK_HEIGHT; row++)                                                            \
                rows[row] = prefix##_loadu_si##bits((const void *)&later->normal[y + row][x]);                      \
            for (int dx = -SEARCH_X; dx <= SEARCH_X; dx++) {                                                        \
                const __m##bits##i across = prefix##_set1_epi32(8 * abs(dx) << 8 | (dx + SEARCH_X));                \
                __m##bits##i column = prefix##_set1_epi32(INT32_MAX);                                               \
                _Pragma("GCC unroll 16") for (int row = 0; row < BLOCK_HEIGHT + 2 * SEARCH_Y; row++) shifted[row] = \
                    prefix##_loadu_si##bits((const void *)&earlier->normal[y - SEARCH_Y + row][x + dx]);            \
                _Pragma("GCC unroll 11") for (int top = 0; top <= 2 * SEARCH_Y; top++) {                            \
                    __m##bits##i sum = prefix##_sad_epu8(rows[0], shifted[top]);                                    \
                    _Pragma("GCC unroll 5") for (int row = 1; row < BLOCK_HEIGHT; row++) sum =                      \
                        prefix##_add_epi32(sum, prefix##_sad_epu8(rows[row], shifted[top + row]));                  \
                    const int down = 8 * abs(top - SEARCH_Y) << 8 | top * (2 * SEARCH_X + 1);                       \
                    column =                                                                                        \
                        least(column, prefix##_add_epi32(prefix##_slli_epi32(sum, 8), prefix##_set1_epi32(down)));  \
                }                                                                                                   \
                best = least(best, prefix##_add_epi32(column, across));                                             \
            }                                                                                                       \
            uint32_t lanes[(bits) / 32];                                                                            \
            prefix##_storeu_si##bits((void *)lanes, best);                                                          \
            for (int i = 0; i < (bits) / 64; i++)                                                                   \
                keys[block + i] = lanes[2 * i];                                                                     \
        }                                                                                                           \
    }

static inline __m128i least_sse2(__m128i a, __m128i b) {
    const __m128i greater = _mm_cmpgt_epi32(a, b);
    return _mm_or_si128(_mm_and_si128(greater, b), _mm_andnot_si128(greater, a));
}

SEARCH_WITH(search, _mm, 128, least_sse2)
FOR_AVX2 SEARCH_WITH(search_avx2, _mm256, 256, _mm256_min_epi32)
FOR_AVX512 SEARCH_WITH(search_avx512, _mm512, 512, _mm512_min_epi32)

#elif defined(__aarch64__)
/* Two blocks at a time. */
static void search(const Level *earlier, const Level *later, int columns, int count, uint32_t *keys) {
    for (int block = 0; block < count; block += 2) {
        const int x = MARGIN_X + block % columns * BLOCK_WIDTH, y = MARGIN_Y + block / columns * BLOCK_HEIGHT;
        uint32x2_t best = vdup_n_u32(UINT32_MAX);
        for (int dy = -SEARCH_Y, shift = 0; dy <= SEARCH_Y; dy++)
            for (int dx = -SEARCH_X; dx <= SEARCH_X; dx++, shift++) {
                uint16x8_t sums = vdupq_n_u16(0);
                for (int row = 0; row < BLOCK_HEIGHT; row++)
                    sums = vpadalq_u8(sums, vabdq_u8(vld1q_u8(&later->normal[y + row][x]),
                                                     vld1q_u8(&earlier->normal[y + dy + row][x + dx])));
                const uint32x2_t both = vmovn_u64(vpaddlq_u32(vpaddlq_u16(sums)));
                best = vmin_u32(
                    best, vadd_u32(vshl_n_u32(both, 8), vdup_n_u32((uint32_t)(8 * (abs(dx) + abs(dy)) << 8 | shift))));
            }
        vst1_u32(keys + block, best);
    }
}

#else
static void search(const Level *earlier, const Level *later, int columns, int count, uint32_t *keys) {
    for (int block = 0; block < count; block++) {
        keys[block] = UINT32_MAX;
        for (int shift = 0; shift < SHIFTS; shift++) {
            const int difference = ss_block_difference(earlier->normal, later->normal, block, columns,
                                                       ss_shift_x(shift), ss_shift_y(shift));
            keys[block] = SS_MIN(keys[block], ss_match_key(difference, shift));
        }
    }
}
#endif

SS_SHARED MatchSums match_level(const Level *earlier, const Level *later, int columns, int count, Matches *matches) {
    uint32_t keys[BLOCKS];
    BY_VECTORS(search, search_avx2, columns == BLOCK_COLUMNS ? search_avx512 : search_avx2)
    (earlier, later, columns, count, keys);
    for (int block = 0; block < count; block++)
        ss_note_match(matches, earlier, later, block, keys[block]);
    for (int block = 0; block < count; block++)
        ss_note_differences(matches, earlier, later, block, columns);
    return ss_sum_matches(matches, count, columns);
}

VECTORISED(, ss_omp_match, (const Thumbnail *earlier, const Thumbnail *later, PairSums *sums), (earlier, later, sums)) {
    Matches matches;
    sums->match[1] = match_level(&earlier->levels[1], &later->levels[1], BLOCK_COLUMNS / 2, CELLS, &matches);
    sums->match[0] = match_level(&earlier->levels[0], &later->levels[0], BLOCK_COLUMNS, BLOCKS, &matches);
    sums->regions = ss_sum_regions(&matches);
    for (int block = 0; block < BLOCKS; block++)
        ss_map_block(&matches, block, sums->maps);
}
