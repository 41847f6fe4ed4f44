/* Near misses: the places where a transition may lie, though the result has none there.
 *
 * They are all that a saved result keeps of the networks' scores. Clean ranges avoid the likelier ones, the others make
 * up a clip's risk, and the viewer asks about them. Each is a transition whose confidence is its chance of being one.
 * One that surrounds a transition of the result says how far that may reach.
 */
#pragma once

#include "result/result.h"

/* Puts a result's near misses in order of their starts, and notes how far they reach. */
void ss_sort_near_misses(NearMisses *misses);

/* If `misses` are unknown, takes them from another detection of a result's video: the near misses of that, and those of
 * its transitions that the result lacks. False if memory ran out. */
bool ss_borrow_near_misses(NearMisses *misses, const shotseg_result *result, const shotseg_result *other);

/* The index of the first near miss that may end after `frame`. */
size_t ss_near_miss_after(const NearMisses *misses, int64_t frame);

/* Whether a near miss is still in doubt: no person has said that there is no transition. */
bool ss_near_miss_stands(const shotseg_result *result, const shotseg_transition *miss);

/* The chance that a transition lies inside a span of one shot. NaN if the result's near misses are not known. */
double ss_risk(const shotseg_result *result, shotseg_span span);
