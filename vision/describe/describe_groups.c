/* `group` and `signature`, from what a shot's pictures look like. */
#include "vision/describe/describe.h"
#include "vision/describe/groups.h"
#include "vision/pictures.h"

typedef struct {
    Signature signature;
    Grouping grouping;
} Groups;

static bool add(void *state, const ShotPicture *seen, shotseg_error *error) {
    View view;
    if (!ss_view_picture(seen->runner, seen->picture, seen->position.frame, &view, error))
        return false;
    view.sketched = !seen->settings->as_published;
    ss_signature_add(&((Groups *)state)->signature, &view);
    return true;
}

static void end_shot(void *state, json_t *fields) {
    Groups *groups = state;
    json_object_set_new(fields, "group", json_integer(ss_group_shot(&groups->grouping, &groups->signature)));
    json_object_set_new(fields, "signature", ss_signature_json(&groups->signature));
    groups->signature = (Signature){0};
}

const Describer GROUPS_DESCRIBER = {"groups", sizeof(Groups), .add = add, end_shot};
