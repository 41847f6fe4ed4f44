#include "tools/batch/worker.h"

#include "base/error.h"
#include "base/main_thread.h"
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
    int64_t frames; /* at the last report */
    double time;
} ParentLink;

static bool report_progress(void *user, const shotseg_progress *progress) {
    ParentLink *parent_link = user;
    /* Only real progress is reported, so that the parent notices a hang as silence. */
    if (!ss_on_main_thread() || progress->frames == parent_link->frames)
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
static void serve(int socket, const BatchPlan *plan, Role role) {
    ParentLink parent_link;
    Settings settings = plan->settings;
    settings.early_stills = plan->storyboard;
    settings.scores = plan->clips || plan->formats.count;
    if (role.cpu_only)
        settings.detect.backend = SHOTSEG_BACKEND_OMP;
    settings.detect.device = role.device;
    settings.detect.user = &parent_link;
    settings.detect.on_progress = report_progress;
    settings.detect.on_log = report_remark;
    shotseg_error cause;
    shotseg_context *context = ss_context_open(&settings, &cause);
    if (context && role.gpu_pays)
        context->seconds_gpu_could_save = INFINITY;
    for (BatchTask job; recv(socket, &job, sizeof job, 0) == sizeof job;) {
        Reply reply = {REPLY_ENDED};
        parent_link = (ParentLink){socket};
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
}

static void count_gpus(int socket, const BatchPlan *plan, Role role) {
    (void)plan;
    (void)role;
    const int gpus = ss_gpu_count();
    send(socket, &gpus, sizeof gpus, MSG_NOSIGNAL);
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

static bool spawn(WorkerProcess *worker, void (*body)(int, const BatchPlan *, Role), const BatchPlan *plan, Role role,
                  shotseg_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return ss_fail(error, SHOTSEG_ERROR_MEMORY, "cannot start a worker: %s", strerror(errno));
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        become_worker(parent);
        close(ends[0]);
        body(ends[1], plan, role);
        _exit(EXIT_SUCCESS);
    }
    if (child < 0) {
        ss_set_error(error, SHOTSEG_ERROR_MEMORY, "cannot start a worker: %s", strerror(errno));
        close(ends[0]);
    } else {
        *worker = (WorkerProcess){child, ends[0]};
    }
    close(ends[1]);
    return child > 0;
}

bool ss_worker_start(WorkerProcess *worker, const BatchPlan *plan, Role role, shotseg_error *error) {
    return spawn(worker, serve, plan, role, error);
}

bool ss_worker_count_gpus(const BatchPlan *plan, int *gpus, shotseg_error *error) {
    WorkerProcess worker;
    if (!spawn(&worker, count_gpus, plan, (Role){0}, error))
        return false;
    const bool answered = recv(worker.socket, gpus, sizeof *gpus, 0) == sizeof *gpus;
    ss_worker_stop(&worker);
    if (!answered)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "a worker died while starting; try --backend omp");
    return true;
}

bool ss_worker_send(const WorkerProcess *worker, const BatchTask *job) {
    return send(worker->socket, job, sizeof *job, MSG_NOSIGNAL) == sizeof *job;
}

bool ss_worker_receive(const WorkerProcess *worker, Reply *reply) {
    return recv(worker->socket, reply, sizeof *reply, 0) > 0;
}

/* A process stuck on a dead disk outlives SIGKILL, so the wait is short. */
int ss_worker_stop(WorkerProcess *worker) {
    if (!worker->process)
        return 0;
    int status = SIGKILL;
    kill(worker->process, SIGKILL);
    close(worker->socket);
    for (int waits = 0; waits < 1000; waits++) {
        if (waitpid(worker->process, &status, WNOHANG) != 0)
            break;
        g_usleep(1000);
    }
    *worker = (WorkerProcess){0};
    return status;
}
