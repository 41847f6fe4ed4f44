#include "tools/batch/worker.h"

#include "base/crew.h"
#include "base/error.h"
#include "compute/gpu.h"
#include "job/context.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    int socket;
    pthread_t thread;
    int64_t frames; /* at the last report */
    double time;
} ParentLink;

typedef struct {
    const BatchPlan *plan;
    int socket;
    Role role;
} Lane;

static bool report_progress(void *user, const shotseg_progress *progress) {
    ParentLink *parent_link = user;
    /* Only real progress is reported, so that the parent notices a hang as silence. */
    if (!pthread_equal(pthread_self(), parent_link->thread) || progress->frames == parent_link->frames)
        return true;
    parent_link->frames = progress->frames;
    Reply reply = {REPLY_PROGRESS, *progress};
    /* Once the video has been read, its time stands still and only the count moves. */
    parent_link->time = fmax(parent_link->time, progress->time);
    reply.progress.time = parent_link->time;
    send(parent_link->socket, &reply, offsetof(Reply, error), MSG_NOSIGNAL | MSG_DONTWAIT);
    return true;
}

static void report_remark(void *user, const char *message) {
    Reply reply = {REPLY_REMARK};
    ss_set_error(&reply.error, SHOTSEG_OK, "%s", message);
    send(((ParentLink *)user)->socket, &reply, offsetof(Reply, record), MSG_NOSIGNAL);
}

/* The one context lasts through all files, so CUDA starts once. */
static void *serve(void *argument) {
    const Lane *lane = argument;
    const BatchPlan *plan = lane->plan;
    const int socket = lane->socket;
    ParentLink parent_link;
    Settings settings = plan->settings;
    settings.early_stills = plan->storyboard;
    settings.scores = plan->clips || plan->formats.count;
    settings.detect.device = lane->role.device;
    settings.detect.user = &parent_link;
    settings.detect.on_progress = report_progress;
    settings.detect.on_log = report_remark;
    shotseg_error cause;
    shotseg_context *context = ss_context_open(&settings, &cause);
    if (context && lane->role.gpu_pays)
        context->seconds_gpu_could_save = INFINITY;
    for (BatchTask job; recv(socket, &job, sizeof job, 0) == sizeof job;) {
        Reply reply = {REPLY_ENDED};
        parent_link = (ParentLink){socket, pthread_self()};
        if (context && job.threads != context->settings.detect.threads) {
            context->settings.detect.threads = job.threads;
            context->ready = false;
        }
        bool prepared = false;
        if (context)
            prepared = shotseg_prepare(context, &cause);
        if (prepared)
            reply.error.status = ss_job_do(plan, context, &job);
        else
            ss_job_end(&job.record, OUTCOME_FAILED, cause.message);
        reply.record = job.record;
        send(socket, &reply, sizeof reply, MSG_NOSIGNAL);
    }
    shotseg_close(context);
    return NULL;
}

static void *count_gpus(void *lane) {
    const int gpus = ss_gpu_count();
    send(((const Lane *)lane)->socket, &gpus, sizeof gpus, MSG_NOSIGNAL);
    return NULL;
}

/* Only the parent acts on signals, which a terminal and Slurm send to every process. A worker dies with it. */
static void become_worker(pid_t parent) {
    static const int ignored[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
    for (size_t i = 0; i < SS_COUNT(ignored); i++)
        signal(ignored[i], SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
}

/* The first lane is the main thread. The parent kills the process when it has no more use for it. */
static _Noreturn void run_lanes(void *(*body)(void *), Lane *lanes, int count) {
    for (int i = 1; i < count; i++)
        if (!ss_thread_start(&(pthread_t){0}, body, &lanes[i]))
            _exit(EXIT_FAILURE);
    body(&lanes[0]);
    _exit(EXIT_SUCCESS);
}

static void close_sockets(WorkerProcess *worker) {
    while (worker->lanes)
        close(worker->sockets[--worker->lanes]);
}

static bool spawn(WorkerProcess *worker, void *(*body)(void *), const BatchPlan *plan, Role role,
                  shotseg_error *error) {
    Lane lanes[MOST_WORKERS] = {{plan}};
    for (int ends[2]; worker->lanes < role.lanes; worker->lanes++) {
        if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
            break;
        worker->sockets[worker->lanes] = ends[0];
        lanes[worker->lanes] = (Lane){plan, ends[1], role};
    }
    const pid_t parent = getpid();
    const pid_t child = worker->lanes == role.lanes ? fork() : -1;
    const int cause = errno;
    if (child == 0) {
        become_worker(parent);
        close_sockets(worker);
        run_lanes(body, lanes, role.lanes);
    }
    for (int i = 0; i < worker->lanes; i++)
        close(lanes[i].socket);
    if (child < 0) {
        close_sockets(worker);
        return ss_fail(error, SHOTSEG_ERROR_MEMORY, "cannot start a worker: %s", strerror(cause));
    }
    worker->process = child;
    return true;
}

bool ss_worker_start(WorkerProcess *worker, const BatchPlan *plan, Role role, shotseg_error *error) {
    return spawn(worker, serve, plan, role, error);
}

bool ss_worker_count_gpus(const BatchPlan *plan, int *gpus, shotseg_error *error) {
    WorkerProcess worker = {0};
    if (!spawn(&worker, count_gpus, plan, (Role){.lanes = 1}, error))
        return false;
    const bool answered = recv(worker.sockets[0], gpus, sizeof *gpus, 0) == sizeof *gpus;
    ss_worker_stop(&worker);
    if (!answered)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "a worker died while starting; try --backend omp");
    return true;
}

bool ss_worker_send(const WorkerProcess *worker, int lane, const BatchTask *job) {
    return send(worker->sockets[lane], job, sizeof *job, MSG_NOSIGNAL) == sizeof *job;
}

bool ss_worker_receive(const WorkerProcess *worker, int lane, Reply *reply) {
    return recv(worker->sockets[lane], reply, sizeof *reply, 0) > 0;
}

/* A process stuck on a dead disk outlives SIGKILL, so the wait is short. */
int ss_worker_stop(WorkerProcess *worker) {
    if (!worker->process)
        return 0;
    int status = SIGKILL;
    kill(worker->process, SIGKILL);
    close_sockets(worker);
    for (int waits = 0; waits < 1000; waits++) {
        if (waitpid(worker->process, &status, WNOHANG) != 0)
            break;
        g_usleep(1000);
    }
    worker->process = 0;
    return status;
}
