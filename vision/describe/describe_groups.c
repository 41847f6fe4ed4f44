/* The describer of the fields `signature`, which records what a shot looks like, and `group`, its camera set-up. */
#include "vision/describe/describe.h"
#include "vision/describe/groups.h"
#include "vision/pictures.h"

typedef struct {
    Signature signature;
    Grouping grouping;
} Groups;

static bool add(void *state, const ShotPicture *shot_picture, shotseg_error *error) {
    View view;
    if (!ss_view_picture(shot_picture->runner, shot_picture->picture, shot_picture->position.frame, &view, error))
        return false;
    view.sketched = !shot_picture->settings->as_published;
    ss_signature_add(&((Groups *)state)->signature, &view);
    return true;
}

static bool end_shot(void *state, const ShotStore *store) {
    Groups *groups = state;
    store->shot->group = ss_group_shot(&groups->grouping, &groups->signature);
    store->shot->signature = ss_signature_store(&groups->signature, store->arena);
    groups->signature = (Signature){0};
    return store->shot->signature;
}

const Describer GROUPS_DESCRIBER = {sizeof(Groups), .add = add, end_shot};
