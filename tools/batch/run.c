#include "tools/batch/run.h"

#include "base/clock.h"
#include "base/error.h"
#include "decode/source/archive.h"
#include "tools/batch/outputs.h"
#include "tools/batch/pool.h"
#include "tools/batch/queue.h"
#include "tools/batch/resume.h"
#include "tools/batch/store.h"

static const double RETRY_SECONDS = 0.1;

typedef struct {
    const BatchPlan *plan;
    const BatchListener *listener;
    BatchTotals *totals;
    shotseg_error *error;
    bool broken; /* a record could not be written, or the disk is full */

    Wanted wanted;
    Queue queue;
    GQueue held; /* sources that another run is working on */
    double retried;
    int64_t bytes, bytes_left;
    Pool pool;
} BatchRun;

static bool report_progress(BatchRun *run) {
    BatchTotals now = *run->totals;
    double left = (double)run->bytes_left;
    for (int i = 0; i < run->pool.count; i++) {
        const WorkerSlot *slot = &run->pool.slots[i];
        const shotseg_progress *progress = &slot->progress;
        if (slot->state != SLOT_WORKING)
            continue;
        now.seconds += progress->time;
        if (progress->expected_frames)
            left -= (double)slot->size * MIN((double)progress->frames / (double)progress->expected_frames, 1);
    }
    now.share_done = run->bytes ? 1 - left / (double)run->bytes : 0;
    if (!run->listener->on_progress(run->listener->user, &now))
        return ss_fail(run->error, SHOTSEG_ERROR_CANCELLED, "stopped");
    return true;
}

static bool is_older(const BatchRun *run, const Record *record) {
    return (record->outcome == OUTCOME_DONE || record->outcome == OUTCOME_DAMAGED) &&
           strcmp(record->maker, run->wanted.maker) != 0 && strcmp(record->maker, CORRECTED) != 0;
}

static void count_outcome(BatchRun *run, const Record *record) {
    run->totals->outcomes[record->outcome]++;
    run->totals->older += is_older(run, record);
    if (record->outcome == OUTCOME_DONE || record->outcome == OUTCOME_DAMAGED)
        run->totals->seconds += record->seconds;
    run->listener->on_outcome(run->listener->user, record);
}

static bool keep_if_current(BatchRun *run, const SourceFile *source, const Record *record) {
    const Digest key = ss_source_key(&run->wanted.digest, source);
    if (!ss_record_is_current(run->plan, record, source, &key) || (run->plan->redo_older && is_older(run, record)))
        return false;
    run->totals->kept++;
    count_outcome(run, record);
    return true;
}

/* An archive that could not be read to its end has a record of its own, which a repair makes out of date. If the fault
 * is still there, the archive is offered after its members, and fails again. */
static void forget_repaired_archive(const BatchRun *run, const SourceFile *member) {
    g_autofree char *name = g_strdup(member->name);
    for (char *slash = strrchr(name, '/'); slash; slash = strrchr(name, '/')) {
        *slash = '\0';
        Record record;
        if (!ss_named_as_archive(name) || !ss_store_read(run->plan->folder, name, &record))
            continue;
        SourceFile archive = {.modified = member->modified};
        struct stat status;
        if (stat(record.source, &status) == 0)
            archive.size = status.st_size;
        const bool changed = strcmp(record.key, ss_source_key(&run->wanted.digest, &archive).hex) != 0;
        if (changed && g_str_has_prefix(member->path, record.source))
            ss_store_forget(run->plan->folder, name);
    }
}

static bool survey(void *user, const SourceFile *source, shotseg_error *error) {
    BatchRun *run = user;
    Record record;
    run->totals->files++;
    forget_repaired_archive(run, source);
    ss_record_find(run->plan, source, &record);
    if (!keep_if_current(run, source, &record)) {
        run->bytes += source->size;
        if (!ss_queue_add(&run->queue, source, error))
            return false;
    }
    return report_progress(run);
}

static void end_job(void *user, WorkerSlot *slot) {
    BatchRun *run = user;
    const Record *record = &slot->job.record;
    if (record->outcome == OUTCOME_UNFINISHED || record->outcome == OUTCOME_FAILED)
        ss_remove_unfinished(run->plan->folder, record->name);
    /* On a full disk every other file would fail too. */
    if (record->outcome == OUTCOME_FAILED &&
        (g_str_has_suffix(record->reason, strerror(ENOSPC)) || g_str_has_suffix(record->reason, strerror(EDQUOT)))) {
        ss_set_error(run->error, SHOTSEG_ERROR_OUTPUT, "%s", record->reason);
        run->broken = true;
    } else if (record->outcome != OUTCOME_UNFINISHED) {
        run->broken |= !ss_store_write(run->plan->folder, record, run->error);
        count_outcome(run, record);
    }
    run->bytes_left -= slot->size;
    ss_store_unlock(slot->lock);
}

static void pass_remark(void *user, const char *source, const char *message) {
    const BatchListener *listener = ((BatchRun *)user)->listener;
    listener->on_remark(listener->user, source, message);
}

/* Locks the source's name, unless another run has it, and reads its record again now that it cannot change. */
static bool lock_name(BatchRun *run, const SourceFile *source, WorkerSlot *slot) {
    Record *record = &slot->job.record;
    ss_record_find(run->plan, source, record);
    for (;;) {
        g_autofree char *locked = g_strdup(record->name);
        if (!ss_store_lock(run->plan->folder, locked, &slot->lock, run->error))
            return false;
        if (slot->lock < 0)
            return true;
        ss_record_find(run->plan, source, record);
        if (strcmp(locked, record->name) == 0)
            return true;
        ss_store_unlock(slot->lock);
    }
}

static bool start_job(BatchRun *run, const SourceFile *source, WorkerSlot *slot) {
    Record *record = &slot->job.record;
    g_strlcpy(record->source, source->path, sizeof record->source);
    g_strlcpy(record->key, ss_source_key(&run->wanted.digest, source).hex, sizeof record->key);
    slot->size = source->size;
    if (source->failure || source->reason_to_skip) {
        ss_job_end(record, source->failure ? OUTCOME_FAILED : OUTCOME_SKIPPED,
                   source->failure ? g_strerror(source->failure) : source->reason_to_skip);
        end_job(run, slot);
        return true;
    }
    ss_job_end(record, OUTCOME_UNFINISHED, "");
    g_strlcpy(slot->job.maker, run->wanted.maker, sizeof slot->job.maker);
    slot->job.threads =
        ss_pool_threads(run->pool.cpus, run->pool.count, (double)source->size / (double)MAX(run->bytes_left, 1));
    bool started = ss_store_write(run->plan->folder, record, run->error);
    if (started)
        started = ss_pool_start_job(&run->pool, slot, run->error);
    if (!started)
        ss_store_unlock(slot->lock);
    return started;
}

static bool take_up(BatchRun *run, const SourceFile *source, WorkerSlot *slot) {
    if (!lock_name(run, source, slot))
        return false;
    if (slot->lock < 0) {
        g_queue_push_tail(&run->held, g_memdup2(source, sizeof *source));
    } else if (keep_if_current(run, source, &slot->job.record)) {
        run->bytes -= source->size;
        run->bytes_left -= source->size;
        ss_store_unlock(slot->lock);
    } else {
        return start_job(run, source, slot);
    }
    return true;
}

static bool retry_held(BatchRun *run) {
    run->retried = ss_now();
    for (guint left = run->held.length; left; left--) {
        WorkerSlot *slot = ss_pool_idle_slot(&run->pool);
        if (!slot)
            break;
        g_autofree SourceFile *source = g_queue_pop_head(&run->held);
        if (!take_up(run, source, slot))
            return false;
    }
    return true;
}

static bool step(BatchRun *run) {
    WorkerSlot *slot = ss_pool_idle_slot(&run->pool);
    SourceFile source;
    if (slot && run->held.length && ss_now() - run->retried > RETRY_SECONDS)
        return retry_held(run);
    if (!slot || !run->queue.count)
        return ss_pool_wait(&run->pool, run->error);
    if (!ss_queue_take(&run->queue, &source, run->error))
        return false;
    return take_up(run, &source, slot);
}

static bool work(BatchRun *run) {
    if (!run->queue.count)
        return true;
    if (!ss_pool_open(&run->pool, run->queue.count, run->bytes, run->error))
        return false;
    run->bytes_left = run->bytes;
    run->totals->working_since = ss_now();
    while (run->queue.count || run->held.length || ss_pool_busy(&run->pool)) {
        if (!step(run) || run->broken)
            return false;
        if (!report_progress(run))
            return false;
    }
    return true;
}

static bool survey_and_work(BatchRun *run) {
    const BatchPlan *plan = run->plan;
    if (!ss_plan_wants(plan, &run->wanted, run->error))
        return false;
    if (!ss_store_create(plan->folder, run->error))
        return false;
    if (!ss_store_mark_shard(plan->folder, plan->shard, false, run->error))
        return false;
    if (!ss_sources_visit(plan, survey, run, run->error))
        return false;
    if (!work(run))
        return false;
    return ss_store_mark_shard(plan->folder, plan->shard, true, run->error);
}

bool ss_batch_run(const BatchPlan *plan, const BatchListener *listener, BatchTotals *totals, shotseg_error *error) {
    *totals = (BatchTotals){0};
    BatchRun run = {plan, listener, totals, error};
    run.pool = (Pool){.plan = plan, .user = &run, .on_ended = end_job, .on_remark = pass_remark};
    const bool ended = survey_and_work(&run);
    ss_pool_close(&run.pool);
    ss_queue_close(&run.queue);
    g_queue_clear_full(&run.held, g_free);
    return ended;
}
