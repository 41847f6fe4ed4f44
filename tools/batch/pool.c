#include "tools/batch/pool.h"

#include "base/clock.h"
#include "base/cpus.h"

#include <glib.h>
#include <math.h>
#include <poll.h>
#include <sys/wait.h>

enum { WAIT_MILLISECONDS = 100 };

/* The largest GPUs need about 16 streams. A short file gives one, and a long file several, with cores decoding too. */
enum { WORKERS_FOR_SHORT_FILES = 16, WORKERS_FOR_LONG_FILES = 4, LONG_FILE_BYTES = 64 << 20 };

/* A core decodes about this much slower than one of NVDEC's streams. */
enum { HELPER_SLOWNESS = 4 };

/* Files of this many bytes in all take one worker far longer than starting CUDA does. */
static const int64_t BYTES_WORTH_A_GPU = 8 << 20;

int ss_pool_helpers(int cpus, int workers, int64_t files, int64_t mean_bytes) {
    if (mean_bytes >= LONG_FILE_BYTES || files <= 2 * HELPER_SLOWNESS * workers)
        return 0;
    const int cores_taken = (workers + 2) / 3; /* three workers on NVDEC keep about one core busy */
    return MAX(cpus - cores_taken, 0);
}

int ss_pool_size(int cpus, int gpus, int64_t mean_bytes) {
    const int per_gpu = mean_bytes < LONG_FILE_BYTES ? WORKERS_FOR_SHORT_FILES : WORKERS_FOR_LONG_FILES;
    return gpus ? MAX(MIN(cpus, per_gpu * gpus), gpus) : cpus;
}

int ss_pool_threads(int cpus, int workers, double share) {
    const int even = MAX(cpus / workers, 1), proportional = (int)lround(cpus * MIN(share, 1));
    /* More threads than its share slow the other workers, so a small gain does not pay. */
    return proportional >= 2 * even ? proportional : even;
}

bool ss_pool_open(Pool *pool, int64_t files, int64_t bytes, shotseg_error *error) {
    const BatchPlan *plan = pool->plan;
    const shotseg_options *options = &plan->settings.detect;
    if (options->backend != SHOTSEG_BACKEND_OMP) {
        if (!ss_worker_count_gpus(plan, &pool->gpus, error))
            return false;
    }
    if (plan->one_device)
        pool->gpus = MIN(pool->gpus, 1);
    pool->cpus = options->threads ? options->threads : ss_usable_cpus();
    const int wanted = plan->jobs ? plan->jobs : ss_pool_size(pool->cpus, pool->gpus, bytes / files);
    pool->count = (int)MIN(wanted, MIN(files, MOST_WORKERS));
    pool->gpu_pays = pool->gpus && bytes / pool->count > BYTES_WORTH_A_GPU;
    if (pool->gpu_pays && !plan->jobs && options->backend == SHOTSEG_BACKEND_AUTO &&
        options->decoder == SHOTSEG_DECODER_AUTO && options->profile == SHOTSEG_PROFILE_DEFAULT)
        pool->helpers = MIN(ss_pool_helpers(pool->cpus, pool->count, files, bytes / files), MOST_WORKERS - pool->count);
    pool->count += pool->helpers;
    pool->slots = g_new0(WorkerSlot, pool->count);
    for (int i = pool->count - pool->helpers; i < pool->count; i++)
        pool->slots[i].helper = true;
    return true;
}

void ss_pool_close(Pool *pool) {
    for (int i = 0; i < pool->count; i++)
        if (pool->slots[i].worker.process)
            kill(pool->slots[i].worker.process, SIGKILL); /* so that they release their GPUs side by side */
    for (int i = 0; i < pool->count; i++) {
        WorkerSlot *slot = &pool->slots[i];
        ss_worker_stop(&slot->worker);
        if (slot->busy)
            pool->on_ended(pool->user, slot);
    }
    g_clear_pointer(&pool->slots, g_free);
    pool->count = 0;
}

WorkerSlot *ss_pool_idle_slot(Pool *pool, int64_t waiting) {
    const int main_workers = pool->count - pool->helpers;
    const int usable = waiting > HELPER_SLOWNESS * main_workers ? pool->count : main_workers;
    for (int i = 0; i < usable; i++)
        if (!pool->slots[i].busy)
            return &pool->slots[i];
    return NULL;
}

bool ss_pool_busy(const Pool *pool) {
    for (int i = 0; i < pool->count; i++)
        if (pool->slots[i].busy)
            return true;
    return false;
}

bool ss_pool_start_job(Pool *pool, WorkerSlot *slot, shotseg_error *error) {
    slot->progress = (shotseg_progress){0};
    slot->silence = 0;
    bool sent = false;
    if (slot->worker.process)
        sent = ss_worker_send(&slot->worker, &slot->job);
    if (!sent) { /* the slot has no worker yet, or its worker has died */
        const int in_turn = (int)(slot - pool->slots) % MAX(pool->gpus, 1);
        const Role role = {pool->plan->one_device ? pool->plan->settings.detect.device : in_turn, slot->helper,
                           pool->gpu_pays};
        ss_worker_stop(&slot->worker);
        if (!ss_worker_start(&slot->worker, pool->plan, role, error))
            return false;
        ss_worker_send(&slot->worker, &slot->job);
    }
    slot->busy = true;
    return true;
}

static void end_job(Pool *pool, WorkerSlot *slot) {
    slot->busy = false;
    pool->on_ended(pool->user, slot);
}

static void lose_worker(Pool *pool, WorkerSlot *slot, bool hung) {
    const int status = ss_worker_stop(&slot->worker);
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

static void handle_reply(Pool *pool, WorkerSlot *slot) {
    Reply reply;
    if (!ss_worker_receive(&slot->worker, &reply)) {
        lose_worker(pool, slot, false);
    } else if (reply.kind == REPLY_PROGRESS) {
        slot->progress = reply.progress;
        slot->silence = 0;
    } else if (reply.kind == REPLY_REMARK) {
        pool->on_remark(pool->user, slot->job.record.source, reply.error.message);
    } else {
        slot->job.record = reply.record;
        if (reply.error.status == SHOTSEG_ERROR_DEVICE) /* CUDA does not recover within a process */
            ss_worker_stop(&slot->worker);
        end_job(pool, slot);
    }
}

void ss_pool_wait(Pool *pool) {
    struct pollfd sockets[MOST_WORKERS];
    for (int i = 0; i < pool->count; i++)
        sockets[i] = (struct pollfd){pool->slots[i].busy ? pool->slots[i].worker.socket : -1, POLLIN};
    const double before = ss_now();
    poll(sockets, (nfds_t)pool->count, WAIT_MILLISECONDS);
    /* Time for which the whole run was suspended is no sign of a hang. */
    const double waited = fmin(ss_now() - before, 2e-3 * WAIT_MILLISECONDS);
    for (int i = 0; i < pool->count; i++) {
        WorkerSlot *slot = &pool->slots[i];
        if (sockets[i].revents) {
            handle_reply(pool, slot);
        } else if (slot->busy) {
            slot->silence += waited;
            if (slot->silence > pool->plan->timeout)
                lose_worker(pool, slot, true);
        }
    }
}
