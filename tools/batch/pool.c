#include "tools/batch/pool.h"

#include "base/clock.h"
#include "base/cpus.h"
#include "job/placement.h"

#include <glib.h>
#include <math.h>
#include <poll.h>
#include <sys/wait.h>

enum { WAIT_MILLISECONDS = 100 };

/* A long file is shared between NVDEC and the cores, so a few of them fill a machine. */
enum { LONG_FILES_PER_GPU = 4, LONG_FILE_BYTES = 64 << 20 };

/* Each worker that repeats a job may start CUDA, which takes much of a small GPU's memory. */
enum { MOST_REPEATS_AT_ONCE = 4 };

/* Files of this many bytes in all take one core far longer than starting CUDA does. */
static const int64_t BYTES_WORTH_A_GPU = 8 << 20;

int ss_pool_size(const shotseg_options *options, int cpus, int gpus, int64_t mean_bytes) {
    if (!gpus || mean_bytes < LONG_FILE_BYTES)
        return ss_videos_at_once(options, cpus, gpus);
    return MAX(MIN(cpus, LONG_FILES_PER_GPU * gpus), gpus);
}

int ss_pool_threads(int cpus, int slots, double share) {
    const int even = MAX(cpus / slots, 1), proportional = (int)lround(cpus * MIN(share, 1));
    /* More threads than its share slow the other workers, so a small gain does not pay. */
    return proportional >= 2 * even ? proportional : even;
}

static bool count_gpus(Pool *pool, shotseg_error *error) {
    if (!ss_may_use_gpu(&pool->plan->settings.detect))
        return true;
    if (!ss_worker_count_gpus(pool->plan, &pool->gpus, error))
        return false;
    if (pool->plan->one_device)
        pool->gpus = MIN(pool->gpus, 1);
    return true;
}

bool ss_pool_open(Pool *pool, int64_t files, int64_t bytes, shotseg_error *error) {
    const BatchPlan *plan = pool->plan;
    pool->cpus = plan->settings.detect.threads ? plan->settings.detect.threads : ss_usable_cpus();
    if (!count_gpus(pool, error))
        return false;
    const int wanted =
        plan->jobs ? plan->jobs : ss_pool_size(&plan->settings.detect, pool->cpus, pool->gpus, bytes / files);
    pool->count = (int)MIN(wanted, MIN(files, MOST_WORKERS));
    pool->gpu_pays = bytes / MIN(files, pool->cpus) > BYTES_WORTH_A_GPU;
    pool->slots = g_new0(WorkerSlot, pool->count);
    pool->shared = g_new0(WorkerProcess, pool->gpus);
    return true;
}

void ss_pool_close(Pool *pool) {
    for (int gpu = 0; pool->shared && gpu < pool->gpus; gpu++)
        ss_worker_stop(&pool->shared[gpu]);
    for (WorkerSlot *slot = pool->slots; slot < pool->slots + pool->count; slot++) {
        ss_worker_stop(&slot->own);
        if (slot->state != SLOT_IDLE)
            pool->on_ended(pool->user, slot);
    }
    g_clear_pointer(&pool->slots, g_free);
    g_clear_pointer(&pool->shared, g_free);
    pool->count = 0;
}

WorkerSlot *ss_pool_idle_slot(Pool *pool) {
    for (int i = 0; i < pool->count; i++)
        if (pool->slots[i].state == SLOT_IDLE)
            return &pool->slots[i];
    return NULL;
}

bool ss_pool_busy(const Pool *pool) {
    for (int i = 0; i < pool->count; i++)
        if (pool->slots[i].state != SLOT_IDLE)
            return true;
    return false;
}

static bool works_in(const WorkerSlot *slot, const WorkerProcess *worker) {
    return slot->state == SLOT_WORKING && slot->worker == worker;
}

/* Marks all the jobs that a worker had, and returns how many there are. */
static int mark_to_repeat(Pool *pool, const WorkerProcess *worker) {
    int count = 0;
    for (int i = 0; i < pool->count; i++) {
        if (works_in(&pool->slots[i], worker)) {
            pool->slots[i].state = SLOT_TO_REPEAT;
            count++;
        }
    }
    return count;
}

static bool send_job(Pool *pool, WorkerSlot *slot, Role role, shotseg_error *error) {
    slot->progress = (shotseg_progress){0};
    slot->silence = 0;
    bool sent = false;
    if (slot->worker->process)
        sent = ss_worker_send(slot->worker, slot->lane, &slot->job);
    if (!sent) { /* there is no worker yet, or it has died */
        ss_worker_stop(slot->worker);
        mark_to_repeat(pool, slot->worker);
        if (!ss_worker_start(slot->worker, pool->plan, role, error))
            return false;
        ss_worker_send(slot->worker, slot->lane, &slot->job);
    }
    slot->state = SLOT_WORKING;
    return true;
}

/* The slots take the GPUs in turn. */
static int gpu_of(const Pool *pool, const WorkerSlot *slot) {
    return (int)(slot - pool->slots) % MAX(pool->gpus, 1);
}

static int device_of(const Pool *pool, const WorkerSlot *slot) {
    return pool->plan->one_device ? pool->plan->settings.detect.device : gpu_of(pool, slot);
}

static bool start_alone(Pool *pool, WorkerSlot *slot, shotseg_error *error) {
    slot->worker = &slot->own;
    slot->lane = 0;
    return send_job(pool, slot, (Role){.lanes = 1, .device = device_of(pool, slot)}, error);
}

bool ss_pool_start_job(Pool *pool, WorkerSlot *slot, shotseg_error *error) {
    if (!pool->gpus)
        return start_alone(pool, slot, error);
    slot->worker = &pool->shared[gpu_of(pool, slot)];
    slot->lane = (int)(slot - pool->slots) / pool->gpus;
    const int lanes = (pool->count + pool->gpus - 1) / pool->gpus;
    return send_job(pool, slot, (Role){lanes, device_of(pool, slot), pool->gpu_pays}, error);
}

static bool start_repeats(Pool *pool, shotseg_error *error) {
    int running = 0;
    for (int i = 0; i < pool->count; i++)
        running += works_in(&pool->slots[i], &pool->slots[i].own);
    for (int i = 0; i < pool->count && running < MOST_REPEATS_AT_ONCE; i++) {
        if (pool->slots[i].state != SLOT_TO_REPEAT)
            continue;
        if (!start_alone(pool, &pool->slots[i], error))
            return false;
        running++;
    }
    return true;
}

static void end_job(Pool *pool, WorkerSlot *slot) {
    slot->state = SLOT_IDLE;
    if (pool->gpus) /* its next job goes to the shared worker again */
        ss_worker_stop(&slot->own);
    pool->on_ended(pool->user, slot);
}

/* Stops the slot's worker. True if the slot's job must be the cause; otherwise all its jobs will be done again. */
static bool lose_worker(Pool *pool, WorkerSlot *slot, int *status) {
    *status = ss_worker_stop(slot->worker);
    return mark_to_repeat(pool, slot->worker) == 1;
}

static void handle_loss(Pool *pool, WorkerSlot *slot, bool hung) {
    int status;
    if (!lose_worker(pool, slot, &status))
        return;
    g_autofree char *reason = NULL;
    if (hung)
        reason = g_strdup_printf("no progress for %g s; --timeout allows more", pool->plan->timeout);
    else if (WIFSIGNALED(status))
        reason = g_strdup_printf("the worker died reading it: %s", g_strsignal(WTERMSIG(status)));
    else
        reason = g_strdup_printf("the worker died reading it, with status %d", WEXITSTATUS(status));
    ss_job_end(&slot->job.record, OUTCOME_FAILED, reason);
    end_job(pool, slot);
}

static void handle_end(Pool *pool, WorkerSlot *slot, const Reply *reply) {
    /* CUDA does not recover within a process. */
    if (reply->error.status == SHOTSEG_ERROR_DEVICE && !lose_worker(pool, slot, &(int){0}))
        return;
    slot->job.record = reply->record;
    end_job(pool, slot);
}

static void handle_reply(Pool *pool, WorkerSlot *slot) {
    Reply reply;
    if (!ss_worker_receive(slot->worker, slot->lane, &reply)) {
        handle_loss(pool, slot, false);
    } else if (reply.kind == REPLY_PROGRESS) {
        slot->progress = reply.progress;
        slot->silence = 0;
    } else if (reply.kind == REPLY_REMARK) {
        pool->on_remark(pool->user, slot->job.record.source, reply.error.message);
    } else {
        handle_end(pool, slot, &reply);
    }
}

bool ss_pool_wait(Pool *pool, shotseg_error *error) {
    if (!start_repeats(pool, error))
        return false;
    struct pollfd sockets[MOST_WORKERS];
    for (int i = 0; i < pool->count; i++) {
        const WorkerSlot *slot = &pool->slots[i];
        sockets[i] = (struct pollfd){slot->state == SLOT_WORKING ? slot->worker->sockets[slot->lane] : -1, POLLIN};
    }
    const double before = ss_now();
    poll(sockets, (nfds_t)pool->count, WAIT_MILLISECONDS);
    /* Time for which the whole run was suspended is no sign of a hang. */
    const double waited = fmin(ss_now() - before, 2e-3 * WAIT_MILLISECONDS);
    for (int i = 0; i < pool->count; i++) {
        WorkerSlot *slot = &pool->slots[i];
        if (slot->state != SLOT_WORKING)
            continue;
        slot->silence += waited;
        if (sockets[i].revents)
            handle_reply(pool, slot);
        else if (slot->silence > pool->plan->timeout)
            handle_loss(pool, slot, true);
    }
    return true;
}
