/* From scores to shots. */
#include "base/random.h"
#include "classifier/blanks.h"
#include "classifier/shots.h"
#include "result/ranges.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 400 };

typedef struct {
    Scores scores[FRAMES];
    float darkness[FRAMES]; /* 1 for black */
    shotseg_options options;
    const Model *model; /* NULL for an uncalibrated one */
} Video;

static const Model UNCALIBRATED = {.calibrations = {{1}, {1}, {1}}};

/* The shades run `lead` frames ahead of the scores, as they do while the networks look ahead. */
static shotseg_result *segment_with_lead(const Video *video, int lead) {
    shotseg_result *result = ss_result_new();
    require(result);
    Track track = {.time_base = {1, 25}};
    CandidateSearch search = {video->model ? video->model : &UNCALIBRATED, 0.5f};
    Grammar grammar = {&track, 0.5f};
    ShotList shots = {&video->options, result, &track};
    BoundaryList found = {0};
    for (int frame = 0; frame < FRAMES; frame++)
        require(ss_track_add_frame(&track, frame));
    for (int frame = 0; frame <= FRAMES; frame++) {
        for (int64_t step = ss_step_count(&track); step < SS_MIN(frame + lead, FRAMES); step++) {
            const double light = 1 - video->darkness[step];
            require(ss_track_add_step(&track, step, ss_shade((Luminance){16 + 104 * light, 40 * light}), (Margins){0}));
        }
        if (frame + lead > FRAMES && !track.ended) {
            require(ss_track_end(&track, FRAMES));
            shots.to = FRAMES;
        }
        Scores scores = frame < FRAMES ? video->scores[frame] : (Scores){0};
        if (frame < FRAMES && ss_in_long_blank(&track, frame))
            scores.gradual = 0;
        require(ss_note_scores(&shots.near_misses, &scores));
        require(ss_candidates_add(&search, frame < FRAMES ? &scores : NULL, &grammar.candidates));
        found.count = 0;
        require(ss_grammar_read(&grammar, search.first, &found));
        for (size_t i = 0; i < found.count; i++)
            require(ss_shots_add(&shots, found.items[i]));
        require(ss_shots_settle(&shots, ss_grammar_settled(&grammar, search.first)));
    }
    assert_int_equal(grammar.candidates.count, 0);
    for (size_t i = 0; i < search.weak.count; i++)
        require(ss_note_candidate(&shots.near_misses, &track, search.weak.items[i]));
    require(ss_shots_finish(&shots));
    ss_track_free(&track);
    free(search.stretch.items);
    free(grammar.candidates.items);
    free(search.weak.items);
    ss_near_miss_search_free(&shots.near_misses);
    free(found.items);
    return result;
}

static shotseg_result *segment(const Video *video) {
    return segment_with_lead(video, 100);
}

static void mix(Video *video, int from, int to, shotseg_transition_type type, float score) {
    for (int frame = from; frame < to && frame < FRAMES; frame++) {
        video->scores[frame].gradual = score;
        video->scores[frame].types[type - SHOTSEG_DISSOLVE] = 1;
    }
}

static void blacken(Video *video, int from, int to) {
    for (int frame = from; frame < to && frame < FRAMES; frame++)
        video->darkness[frame] = 1;
}

/* Mixed frames on the way out to black, or in from it. */
static void ramp(Video *video, int from, int to, bool out) {
    for (int frame = from; frame < to && frame < FRAMES; frame++)
        video->darkness[frame] = (float)(out ? frame - from + 1 : to - frame) / (float)(to - from + 1);
}

static void expect(const shotseg_result *result, size_t index, shotseg_transition_type type, int start, int end) {
    require(index < result->transitions.count);
    assert_int_equal(result->transitions.items[index].type, type);
    assert_int_equal(result->transitions.items[index].start.frame, start);
    assert_int_equal(result->transitions.items[index].end.frame, end);
}

static void a_short_blank_joins_a_cut_and_a_fade(void **state) {
    (void)state;
    Video video = {0};
    video.scores[100].cut = video.scores[200].cut = 1;
    blacken(&video, 100, 120);
    mix(&video, 120, 130, SHOTSEG_FADE, 1);
    blacken(&video, 200, 240);
    mix(&video, 240, 250, SHOTSEG_FADE, 1);
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 3);
    expect(result, 0, SHOTSEG_FADE, 100, 130);
    expect(result, 1, SHOTSEG_CUT, 200, 200);
    expect(result, 2, SHOTSEG_FADE, 240, 250);
    assert_int_equal(result->shots.items[1].blank, SHOTSEG_NOT_BLANK);
    assert_int_equal(result->shots.items[2].blank, SHOTSEG_BLACK);
    shotseg_result_free(result);
}

static void shots_meet_in_the_blank_of_an_uneven_fade(void **state) {
    (void)state;
    Video video = {0};
    mix(&video, 100, 150, SHOTSEG_FADE, 1);
    blacken(&video, 140, 144);
    shotseg_result *result = segment(&video);
    expect(result, 0, SHOTSEG_FADE, 100, 150);
    assert_int_equal(result->shots.items[0].end.frame, 142);
    shotseg_result_free(result);
}

static void a_lasting_frame_can_be_a_shot(void **state) {
    (void)state;
    Video video = {0};
    video.scores[50] = video.scores[51] = video.scores[52] = (Scores){.cut = 0.9f, .lasting = true};
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 3);
    expect(result, 1, SHOTSEG_CUT, 51, 51);
    shotseg_result_free(result);
}

static void a_blended_cut_adds_up_its_readings(void **state) {
    (void)state;
    Video video = {0};
    video.scores[50].cut = 0.3f;
    video.scores[51].cut = 0.35f;
    video.scores[90].cut = 0.35f;
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 1);
    expect(result, 0, SHOTSEG_CUT, 51, 51);
    shotseg_result_free(result);
}

static void a_smeared_cut_is_one_and_a_two_frame_shot_has_two(void **state) {
    (void)state;
    Video video = {0};
    video.scores[50].cut = video.scores[90].cut = 0.7f;
    video.scores[52].cut = video.scores[92].cut = 0.8f;
    video.scores[51].cut = 0.3f;
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 3);
    expect(result, 0, SHOTSEG_CUT, 52, 52);
    expect(result, 1, SHOTSEG_CUT, 90, 90);
    shotseg_result_free(result);
}

static void a_doubtful_fade_counts_only_beside_a_sure_cut(void **state) {
    (void)state;
    Video video = {0};
    mix(&video, 100, 110, SHOTSEG_FADE, 0.35f);
    mix(&video, 200, 210, SHOTSEG_FADE, 0.35f);
    video.scores[110].cut = 0.95f;
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 1);
    expect(result, 0, SHOTSEG_FADE, 100, 110);
    shotseg_result_free(result);
}

static void a_fade_found_by_one_side_gets_its_other(void **state) {
    (void)state;
    Video video = {0};
    ramp(&video, 50, 60, true);
    blacken(&video, 60, 66);
    video.scores[66].cut = 1;
    video.scores[120].cut = 1;
    blacken(&video, 120, 130);
    ramp(&video, 130, 133, false);
    video.scores[132].cut = 0.6f;
    ramp(&video, 200, 220, true);
    blacken(&video, 220, 225);
    ramp(&video, 225, 255, false);
    mix(&video, 200, 221, SHOTSEG_FADE, 1);
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 3);
    expect(result, 0, SHOTSEG_FADE, 50, 66);
    expect(result, 1, SHOTSEG_FADE, 120, 133);
    expect(result, 2, SHOTSEG_FADE, 200, 255);
    assert_int_equal(result->shots.items[0].end.frame, 63);
    shotseg_result_free(result);
}

static void a_blank_between_cuts_stays_a_shot_though_one_is_blended(void **state) {
    (void)state;
    Video video = {0};
    ramp(&video, 99, 100, true);
    blacken(&video, 100, 110);
    video.scores[100].cut = video.scores[110].cut = 1;
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 2);
    expect(result, 0, SHOTSEG_CUT, 100, 100);
    expect(result, 1, SHOTSEG_CUT, 110, 110);
    shotseg_result_free(result);
}

static void slow_and_abrupt_transitions_have_their_own_confidences(void **state) {
    (void)state;
    Video video = {.model = &(Model){.calibrations = {[SLOW_FAMILY] = {1, -1}, [ABRUPT_FAMILY] = {1, 1}}}};
    mix(&video, 50, 70, SHOTSEG_WIPE, 0.5f);
    mix(&video, 100, 120, SHOTSEG_DISSOLVE, 0.5f);
    mix(&video, 150, 153, SHOTSEG_DISSOLVE, 0.5f);
    mix(&video, 200, 220, SHOTSEG_OTHER, 0.5f);
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 2);
    expect(result, 0, SHOTSEG_DISSOLVE, 150, 153);
    expect(result, 1, SHOTSEG_OTHER, 200, 220);
    assert_float_equal(result->transitions.items[1].confidence, ss_logistic(1), 1e-5);
    shotseg_result_free(result);
}

static void camera_motion_is_no_transition(void **state) {
    (void)state;
    Video video = {0};
    mix(&video, 100, 130, SHOTSEG_DISSOLVE, 1);
    mix(&video, 200, 230, SHOTSEG_DISSOLVE, 1);
    for (int frame = 100; frame < 130; frame++)
        video.scores[frame].camera_moves = true;
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 1);
    expect(result, 0, SHOTSEG_DISSOLVE, 200, 230);
    shotseg_result_free(result);
}

static void a_cut_to_black_near_the_end_divides(void **state) {
    (void)state;
    Video video = {0};
    video.scores[FRAMES - 28].cut = 1;
    blacken(&video, FRAMES - 28, FRAMES - 3);
    ramp(&video, FRAMES - 3, FRAMES + 3, false);
    mix(&video, FRAMES - 3, FRAMES, SHOTSEG_FADE, 1);
    AUTO_RESULT *result = segment(&video);
    assert_int_equal(result->transitions.count, 1);
    expect(result, 0, SHOTSEG_CUT, FRAMES - 28, FRAMES - 28);
}

static void an_unseen_blank_is_a_shot_unless_it_is_a_flash(void **state) {
    (void)state;
    Video video = {0};
    blacken(&video, 100, 107);
    blacken(&video, 200, 202);
    AUTO_RESULT *result = segment(&video);
    assert_int_equal(result->transitions.count, 2);
    expect(result, 0, SHOTSEG_CUT, 100, 100);
    expect(result, 1, SHOTSEG_CUT, 107, 107);
    assert_int_equal(result->shots.items[1].blank, SHOTSEG_BLACK);
}

/* Writes one edge of a blank, which the networks may miss. A length of 0 is a cut. Returns its end. */
static int write_edge(Video *video, Random *random, int at, int length, bool out) {
    ramp(video, at, at + length, out);
    if (ss_chance(random, 0.3f))
        return at + length;
    mix(video, at, at + length, SHOTSEG_FADE, 0.9f);
    video->scores[at].cut = length ? 0 : 0.9f;
    return at + length;
}

typedef struct {
    int count;
    Candidate transitions[FRAMES];
} Script;

static void note(Script *script, int start, int end, shotseg_transition_type type) {
    script->transitions[script->count++] = (Candidate){start, end, start == end ? SHOTSEG_CUT : type};
}

/* Writes a random boundary of the grammar, and notes what it means. Returns its end. */
static int write_boundary(Video *video, Script *script, Random *random, int start) {
    const int out = ss_chance(random, 0.5f) ? ss_between(random, 4, 10) : 0;
    if (ss_chance(random, 0.3f)) {
        mix(video, start, start + out, SHOTSEG_DISSOLVE, 0.9f);
        video->scores[start].cut = out ? 0 : 0.9f;
        note(script, start, start + out, SHOTSEG_DISSOLVE);
        return start + out;
    }
    const int in = ss_chance(random, 0.5f) ? ss_between(random, 4, 10) : 0, blank = ss_between(random, 6, 45);
    const int blank_start = write_edge(video, random, start, out, true);
    blacken(video, blank_start, blank_start + blank);
    const int end = write_edge(video, random, blank_start + blank, in, false);
    if (blank <= 27 && (out || in)) {
        note(script, start, end, SHOTSEG_FADE);
    } else {
        note(script, start, blank_start, SHOTSEG_FADE);
        note(script, end - in, end, SHOTSEG_FADE);
    }
    return end;
}

static void generated_edits_are_read_as_they_were_written(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Random random = {seed};
        Video video = {0};
        Script script = {0};
        for (int at = ss_between(&random, 10, 30); at < FRAMES - 80; at += ss_between(&random, 10, 30))
            at = write_boundary(&video, &script, &random, at);
        AUTO_RESULT *result = segment(&video);
        assert_int_equal(result->transitions.count, script.count);
        for (int i = 0; i < script.count; i++)
            expect(result, i, script.transitions[i].type, (int)script.transitions[i].start,
                   (int)script.transitions[i].end);
    }
}

static void expect_no_blank_in_clean_ranges(const Video *video, const shotseg_result *result) {
    Ranges ranges = {0};
    require(ss_plan_ranges(&ranges, result, &result->log, &(RangeLimits){.clean = true}));
    for (size_t i = 0; i < ranges.count; i++)
        for (int64_t frame = ranges.items[i].start.frame; frame < ranges.items[i].end.frame; frame++)
            assert_true(video->darkness[frame] < 1);
    free(ranges.items);
}

static void expect_the_same_with_any_lead(const Video *video, const shotseg_result *result) {
    AUTO_RESULT *other = segment_with_lead(video, 58);
    assert_int_equal(other->transitions.count, result->transitions.count);
    for (size_t i = 0; i < result->transitions.count; i++) {
        const shotseg_transition *wanted = &result->transitions.items[i];
        expect(other, i, wanted->type, (int)wanted->start.frame, (int)wanted->end.frame);
    }
}

static void any_scores_give_shots_that_tile(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Random random = {seed};
        Video video = {.options.min_shot_frames = seed % 2 ? ss_between(&random, 1, 40) : 0};
        for (int event = ss_between(&random, 0, 25); event > 0; event--) {
            const int at = ss_between(&random, -20, FRAMES - 1), from = SS_MAX(at, 0),
                      to = from + ss_between(&random, 1, 40);
            if (ss_chance(&random, 0.4f))
                video.scores[from].cut = ss_uniform(&random, 0, 1);
            else if (ss_chance(&random, 0.7f))
                mix(&video, from, to, ss_between(&random, SHOTSEG_DISSOLVE, SHOTSEG_OTHER), ss_uniform(&random, 0, 1));
            else {
                const int start = from - ss_between(&random, 0, 20);
                ramp(&video, SS_MAX(start, 0), from, true);
                blacken(&video, from, to);
                ramp(&video, to, to + ss_between(&random, 0, 20), false);
            }
        }
        shotseg_result *result = segment(&video);
        require(result->shots.count == result->transitions.count + 1);
        int64_t reached = 0;
        for (size_t i = 0; i < result->shots.count; i++) {
            const shotseg_shot *shot = &result->shots.items[i];
            const shotseg_transition *next = shotseg_result_transition(result, i);
            assert_int_equal(shot->start.frame, reached);
            assert_in_range(shot->end.frame - reached, SS_MAX(video.options.min_shot_frames, 1), FRAMES);
            reached = shot->end.frame;
            if (next && next->type == SHOTSEG_FADE)
                assert_in_range(reached, next->start.frame, next->end.frame);
            else
                assert_int_equal(reached, next ? (next->start.frame + next->end.frame) / 2 : FRAMES);
            assert_true(!next || (next->type == SHOTSEG_CUT) == (next->start.frame == next->end.frame));
            assert_true(!next || i == 0 || next[-1].end.frame <= next->start.frame);
        }
        expect_no_blank_in_clean_ranges(&video, result);
        expect_the_same_with_any_lead(&video, result);
        shotseg_result_free(result);
    }
}

static void a_blank_first_frame_is_no_shot_but_two_are(void **state) {
    (void)state;
    for (int frames = 1; frames <= 2; frames++) {
        Video video = {0};
        blacken(&video, 0, frames);
        video.scores[frames].cut = 1;
        shotseg_result *result = segment(&video);
        assert_int_equal(result->transitions.count, frames - 1);
        assert_int_equal(result->blanks.count, 1);
        shotseg_result_free(result);
    }
}

static void expect_clean_ranges(const shotseg_result *result, double max_doubt, const char *expected) {
    Ranges ranges = {0};
    require(ss_plan_ranges(&ranges, result, &result->log, &(RangeLimits){.clean = true, .max_doubt = max_doubt}));
    char text[256] = "";
    for (size_t i = 0; i < ranges.count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%d-%d:%.1f ", (int)ranges.items[i].start.frame,
                 (int)ranges.items[i].end.frame, ranges.items[i].risk);
    free(ranges.items);
    assert_string_equal(text, expected);
}

static void clean_ranges_avoid_near_misses_or_carry_their_risk(void **state) {
    (void)state;
    Video video = {0};
    video.scores[50].cut = 0.4f;
    mix(&video, 100, 110, SHOTSEG_DISSOLVE, 0.18f);
    video.scores[200].cut = 1;
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 1);
    expect_clean_ranges(result, DEFAULT_MAX_DOUBT, "0-50:0.0 50-92:0.0 118-200:0.0 200-400:0.0 ");
    expect_clean_ranges(result, 0.3, "0-50:0.0 50-200:0.2 200-400:0.0 ");
    expect_clean_ranges(result, 1, "0-200:0.5 200-400:0.0 ");
    const shotseg_position dismissed = result->near_misses.list.items[0].start;
    require(SS_APPEND(result->dismissed, (shotseg_span){dismissed, dismissed}));
    expect_clean_ranges(result, 0.3, "0-200:0.2 200-400:0.0 ");
    shotseg_result_free(result);
}

static void clean_ranges_keep_clear_of_raised_scores_around_a_transition(void **state) {
    (void)state;
    Video video = {0};
    mix(&video, 95, 100, SHOTSEG_WIPE, 0.1f);
    mix(&video, 100, 110, SHOTSEG_WIPE, 1);
    video.scores[200].cut = video.scores[300].cut = 0.9f;
    video.scores[201].cut = 0.1f;
    shotseg_result *result = segment(&video);
    expect(result, 0, SHOTSEG_WIPE, 100, 110);
    expect_clean_ranges(result, DEFAULT_MAX_DOUBT, "0-91:0.0 114-200:0.0 201-300:0.0 300-400:0.0 ");
    shotseg_result_free(result);
}

static void a_clean_range_reaches_a_cut_to_black(void **state) {
    (void)state;
    Video video = {0};
    video.scores[390].cut = 1;
    blacken(&video, 390, FRAMES);
    mix(&video, 390, FRAMES, SHOTSEG_FADE, 0.12f);
    shotseg_result *result = segment(&video);
    expect_clean_ranges(result, DEFAULT_MAX_DOUBT, "0-390:0.0 ");
    shotseg_result_free(result);
}

static void no_clean_range_holds_a_cut_that_the_shortest_shot_dropped(void **state) {
    (void)state;
    Video video = {.options.min_shot_frames = 20};
    video.scores[5].cut = video.scores[100].cut = video.scores[395].cut = 0.9f;
    video.scores[110].cut = 1;
    shotseg_result *result = segment(&video);
    assert_int_equal(result->transitions.count, 1);
    expect_clean_ranges(result, 0.5, "0-5:0.0 5-100:0.0 100-110:0.0 110-395:0.0 395-400:0.0 ");
    shotseg_result_free(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_short_blank_joins_a_cut_and_a_fade),
                                       cmocka_unit_test(a_blended_cut_adds_up_its_readings),
                                       cmocka_unit_test(shots_meet_in_the_blank_of_an_uneven_fade),
                                       cmocka_unit_test(a_lasting_frame_can_be_a_shot),
                                       cmocka_unit_test(a_smeared_cut_is_one_and_a_two_frame_shot_has_two),
                                       cmocka_unit_test(a_doubtful_fade_counts_only_beside_a_sure_cut),
                                       cmocka_unit_test(a_fade_found_by_one_side_gets_its_other),
                                       cmocka_unit_test(a_blank_between_cuts_stays_a_shot_though_one_is_blended),
                                       cmocka_unit_test(slow_and_abrupt_transitions_have_their_own_confidences),
                                       cmocka_unit_test(camera_motion_is_no_transition),
                                       cmocka_unit_test(a_cut_to_black_near_the_end_divides),
                                       cmocka_unit_test(an_unseen_blank_is_a_shot_unless_it_is_a_flash),
                                       cmocka_unit_test(a_blank_first_frame_is_no_shot_but_two_are),
                                       cmocka_unit_test(clean_ranges_avoid_near_misses_or_carry_their_risk),
                                       cmocka_unit_test(clean_ranges_keep_clear_of_raised_scores_around_a_transition),
                                       cmocka_unit_test(a_clean_range_reaches_a_cut_to_black),
                                       cmocka_unit_test(no_clean_range_holds_a_cut_that_the_shortest_shot_dropped),
                                       cmocka_unit_test(generated_edits_are_read_as_they_were_written),
                                       cmocka_unit_test(any_scores_give_shots_that_tile)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
