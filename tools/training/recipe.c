#include "tools/training/recipe.h"

#include <stdatomic.h>

bool ss_run_tasks(const Recipe *recipe, const char *unit, int count, TrainingTask *task, void *user,
                  shotseg_error *error) {
    atomic_bool failed = false;
    int done = 0;
#pragma omp parallel for schedule(dynamic) num_threads(recipe->threads)
    for (int i = 0; i < count; i++) {
        if (failed)
            continue;
        shotseg_error own = {0};
        const bool succeeded = task(recipe, user, i, &own);
        /* Only the first failure is reported. */
#pragma omp critical(training_tasks)
        if (!failed) {
            if (succeeded) {
                failed = !ss_training_progress(recipe, unit, ++done, count, error);
            } else {
                ss_set_error(error, own.status, "%s", own.message);
                failed = true;
            }
        }
    }
    return !failed;
}
