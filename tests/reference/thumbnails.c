#include "base/list.h"
#include "tests/reference/segmentation.h"

#include <stdlib.h>

#define AT(plane, x, y) ((plane)[MARGIN_Y + (y)][MARGIN_X + (x)])

typedef int ReferenceGrid[36][64];

static int window(ReferenceGrid values, int x, int y, int width, int height) {
    int sum = 0;
    for (int i = 0; i < 25; i++)
        sum += abs(values[SS_CLAMP(y + i / 5 - 2, 0, height - 1)][SS_CLAMP(x + i % 5 - 2, 0, width - 1)]);
    return sum;
}

static void make_level(const uint8_t *source, int stride, int width, int height, Level *level, ReferenceGrid detail) {
    ReferenceGrid quarters = {{0}};
    for (int y = 0; y < 2 * height; y++)
        for (int x = 0; x < 2 * width; x++)
            quarters[y / 2][x / 2] += source[y * stride + x];
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            detail[y][x] = quarters[y][x] - (window(quarters, x, y, width, height) + 12) / 25;
    for (int y = -MARGIN_Y; y < height + MARGIN_Y; y++)
        for (int x = -MARGIN_X; x < width + MARGIN_X; x++) {
            const int column = SS_CLAMP(x, 0, width - 1), row = SS_CLAMP(y, 0, height - 1);
            const int normal = 1000 * detail[row][column] / (window(detail, column, row, width, height) + 75);
            AT(level->luma, x, y) = (uint8_t)((quarters[row][column] + 2) / 4);
            AT(level->normal, x, y) = (uint8_t)(128 + SS_CLAMP(normal, -127, 127));
            if (x == column && y == row)
                level->activity[y / 6 * (width / 8) + x / 8] += abs(AT(level->normal, x, y) - 128);
        }
}

static int seam(const Level *level, int x, int y, int dx, int dy) {
    const int a = AT(level->luma, x - 3 * dx, y - 3 * dy), b = AT(level->luma, x - dx, y - dy),
              c = AT(level->luma, x + dx, y + dy), d = AT(level->luma, x + 3 * dx, y + 3 * dy);
    return SS_CLAMP(abs(c - b) - SS_MAX(abs(b - a), abs(d - c)), 0, 14);
}

static void find_seams(const Level *level, FrameSums *sums) {
    int columns[64] = {0}, rows[36] = {0};
    for (int y = 0; y < 36; y++)
        for (int x = 0; x < 64; x++) {
            columns[x] += seam(level, x, y, 1, 0);
            rows[y] += seam(level, x, y, 0, 1);
            sums->column_seams[x] = (uint8_t)(255 * columns[x] / (14 * 36));
            sums->row_seams[y] = (uint8_t)(255 * rows[y] / (14 * 64));
        }
}

void reference_thumbnail(const uint8_t *picture, Features *features) {
    Thumbnail *thumbnail = &features->thumbnail;
    ReferenceGrid detail = {{0}}, coarse_detail = {{0}};
    make_level(picture, 128, 64, 36, &thumbnail->levels[0], detail);
    make_level(&AT(thumbnail->levels[0].luma, 0, 0), LEVEL_STRIDE, 32, 18, &thumbnail->levels[1], coarse_detail);
    find_seams(&thumbnail->levels[0], &features->sums);
    for (int y = 0; y < 36; y++)
        for (int x = 0; x < 64; x++) {
            const uint64_t luma = AT(thumbnail->levels[0].luma, x, y);
            thumbnail->detail[y][x] = (int16_t)detail[y][x];
            features->sums.thumb_sum += luma;
            features->sums.thumb_squares += luma * luma;
            features->sums.detail_squares += (uint64_t)(detail[y][x] * detail[y][x]);
        }
    for (int i = 0; i < 2 * 576; i++) {
        thumbnail->chroma[i] = picture[128 * 72 + i];
        features->sums.saturation += abs(thumbnail->chroma[i] - 128);
    }
    for (int i = 0; i < 3 * 576; i++) {
        const int x = i % 32, y = i / 32 % 18;
        const int place =
            i < 576 ? (AT(thumbnail->levels[1].luma, x, y) - 8) / 4 : (thumbnail->chroma[i - 576] - 128) * 2 / 3 + 30;
        for (int quarter = 0; quarter < 4; quarter++)
            thumbnail->cells[i / 576][y / 6 * 4 + x / 8][(SS_CLAMP(place, 0, 59) + quarter) / 4]++;
    }
}

static int block_difference(const uint8_t (*a)[LEVEL_STRIDE], const uint8_t (*b)[LEVEL_STRIDE], int left, int top,
                            int dx, int dy) {
    int sum = 0;
    for (int y = top; y < top + 6; y++)
        for (int x = left; x < left + 8; x++)
            sum += abs(AT(a, x + dx, y + dy) - AT(b, x, y));
    return sum;
}

static void match(const Level *a, const Level *b, int columns, int rows, MatchSums *sums, RegionSums *regions,
                  BlockMap *maps) {
    struct {
        int dx, dy, activity;
    } found[48] = {{0}};
    for (int block = 0; block < columns * rows; block++) {
        const int left = block % columns * 8, top = block / columns * 6,
                  activity = a->activity[block] + b->activity[block];
        int least = INT32_MAX, dx = 0, dy = 0;
        for (int y = -5; y <= 5; y++)
            for (int x = -7; x <= 7; x++) {
                const int cost = block_difference(a->normal, b->normal, left, top, x, y) + 8 * (abs(x) + abs(y));
                if (cost < least) {
                    least = cost;
                    dx = x;
                    dy = y;
                }
            }
        const int best = block_difference(a->normal, b->normal, left, top, dx, dy);
        found[block].dx = dx;
        found[block].dy = dy;
        found[block].activity = activity;
        sums->activity += activity;
        sums->best += best;
        const int unshifted = block_difference(a->normal, b->normal, left, top, 0, 0);
        const int luma = block_difference(a->luma, b->luma, left, top, dx, dy);
        sums->unshifted += unshifted;
        sums->luma += luma;
        maps[MAP_BEST][block] = (uint8_t)(255 * best / (best + activity / 3 + 96));
        maps[MAP_UNSHIFTED][block] = (uint8_t)(255 * unshifted / (unshifted + activity / 3 + 96));
        maps[MAP_LUMA][block] = (uint8_t)(255 * luma / (luma + 384));
        for (int grade = 0; grade < 4; grade++)
            sums->graded[grade] += best * 100 < activity * (12 + 10 * grade) ? activity : 0;
        sums->motion += activity * (abs(dx) + abs(dy));
        const bool inside[] = {left >= 16 && left < 48 && top >= 6 && top < 30, left < 32, top < 18};
        for (int region = 0; region < 3; region++) {
            regions->activity[region] += inside[region] ? activity : 0;
            regions->best[region] += inside[region] ? best : 0;
        }
        regions->still += 7 * unshifted < activity ? activity : 0;
        *(b->activity[block] > a->activity[block] ? &regions->gained : &regions->lost) +=
            abs(b->activity[block] - a->activity[block]);
        regions->drift[0] += best * 100 < activity * 32 ? activity * dx : 0;
        regions->drift[1] += best * 100 < activity * 32 ? activity * dy : 0;
        for (int other = 0; other < block; other++)
            if (other == block - columns || (other == block - 1 && left > 0))
                sums->roughness +=
                    SS_MIN(activity, found[other].activity) * (abs(dx - found[other].dx) + abs(dy - found[other].dy));
    }
}

static void add_products(BlendSums *sums, int64_t a, int64_t m, int64_t b) {
    sums->ends += (b - a) * (b - a);
    sums->middle += (m - a) * (m - a);
    sums->cross += (b - a) * (m - a);
}

static void compare_pixels(const Thumbnail *earlier, const Thumbnail *middle, const Thumbnail *later, PairSums *sums) {
    uint32_t columns[64] = {0}, rows[36] = {0};
    int64_t change[48] = {0}, off_middle[48] = {0};
    for (int y = 0; y < 36; y++)
        for (int x = 0; x < 64; x++) {
            int a = AT(earlier->levels[0].luma, x, y), m = AT(middle->levels[0].luma, x, y),
                b = AT(later->levels[0].luma, x, y);
            sums->luma += abs(b - a);
            columns[x] += abs(b - a);
            rows[y] += abs(b - a);
            sums->worst_column = SS_MAX(sums->worst_column, columns[x]);
            sums->worst_row = SS_MAX(sums->worst_row, rows[y]);
            sums->nearer_end += SS_MIN(abs(m - a), abs(m - b));
            sums->outside += 2 * abs(m - SS_CLAMP(m, SS_MIN(a, b), SS_MAX(a, b)));
            add_products(&sums->luma_blend, a, m, b);
            a = earlier->detail[y][x], m = middle->detail[y][x], b = later->detail[y][x];
            add_products(&sums->detail_blend, a, m, b);
            change[y / 6 * 8 + x / 8] += (b - a) * (b - a);
            off_middle[y / 6 * 8 + x / 8] += (2 * m - a - b) * (2 * m - a - b);
        }
    for (int block = 0; block < 48; block++)
        if (change[block] >= 16 * 48) {
            sums->changed_blocks++;
            sums->blended_blocks[0] += 5 * off_middle[block] < change[block];
            sums->blended_blocks[1] += 5 * off_middle[block] < 3 * change[block];
        }
}

void reference_compare(const Thumbnail *earlier, const Thumbnail *middle, const Thumbnail *later, PairSums *sums) {
    compare_pixels(earlier, middle, later, sums);
    match(&earlier->levels[0], &later->levels[0], 8, 6, &sums->match[0], &sums->regions, sums->maps);
    match(&earlier->levels[1], &later->levels[1], 4, 3, &sums->match[1], &(RegionSums){0}, (BlockMap[MAP_KINDS]){{0}});
    for (int i = 0; i < 2 * 576; i++)
        sums->chroma += abs(earlier->chroma[i] - later->chroma[i]);
    for (int component = 0; component < 3; component++)
        for (int bin = 0; bin < 16; bin++) {
            int whole = 0;
            for (int cell = 0; cell < 12; cell++) {
                const int change = later->cells[component][cell][bin] - earlier->cells[component][cell][bin];
                *(component ? &sums->cell_chroma : &sums->cell_luma) += abs(change);
                whole += change;
            }
            sums->whole_chroma += component ? abs(whole) : 0;
        }
}
