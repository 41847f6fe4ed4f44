#include "companions/groups.h"

#include "core/list.h"

static const double SAME_SET_UP = 1.2;

int ss_group_shot(Grouping *grouping, const Signature *signature) {
    __typeof__(grouping->shots[0]) shot = {.count = SS_MIN(signature->count, GROUP_VIEWS)};
    for (int i = 0; i < shot.count; i++)
        shot.views[i] = signature->views[i * (signature->count - 1) / SS_MAX(shot.count - 1, 1)];
    double least = SAME_SET_UP;
    for (int other = 0; other < SS_MIN(grouping->seen, REMEMBERED_SHOTS); other++)
        for (int i = 0; i < shot.count * grouping->shots[other].count; i++) {
            const double distance =
                ss_view_distance(&shot.views[i % shot.count], &grouping->shots[other].views[i / shot.count], least);
            if (distance < least)
                least = distance, shot.group = grouping->shots[other].group;
        }
    if (!shot.group)
        shot.group = ++grouping->groups;
    grouping->shots[grouping->seen++ % REMEMBERED_SHOTS] = shot;
    return shot.group;
}
