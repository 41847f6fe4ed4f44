#include "base/crew.h"

#include "base/cpus.h"

#include <signal.h>

enum { STACK_BYTES = 8 << 20 };

bool ss_thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void *do_tasks(void *argument) {
    Crew *crew = argument;
    ss_unbind_thread();
    pthread_mutex_lock(&crew->team.lock);
    while (!crew->dismissed)
        ss_team_wait(&crew->team);
    pthread_mutex_unlock(&crew->team.lock);
    return NULL;
}

void ss_crew_start(Crew *crew, int threads) {
    *crew = (Crew){TEAM_INIT};
    while (crew->count < threads && crew->count < LARGEST_CREW) {
        if (!ss_thread_start(&crew->threads[crew->count], do_tasks, crew))
            return;
        crew->count++;
    }
}

void ss_crew_stop(Crew *crew) {
    pthread_mutex_lock(&crew->team.lock);
    crew->dismissed = true;
    pthread_cond_broadcast(&crew->team.changed);
    pthread_mutex_unlock(&crew->team.lock);
    while (crew->count)
        pthread_join(crew->threads[--crew->count], NULL);
}
