/* Threads of the library's own. */
#pragma once

#include "base/team.h"

/* Starts a thread that leaves signals to the caller's threads. False if it cannot be had. */
bool ss_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

enum { LARGEST_CREW = 7 };

/* Threads that do nothing but a team's tasks, where no decoders' threads do them. */
typedef struct {
    Team team;
    pthread_t threads[LARGEST_CREW];
    int count;
    bool dismissed;
} Crew;

/* Starts up to so many threads. A team gets its tasks done with fewer too, or with none. It must not move in memory. */
void ss_crew_start(Crew *crew, int threads);

/* After the last task is finished. */
void ss_crew_stop(Crew *crew);
