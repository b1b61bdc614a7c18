/* A program works out deadlines from the shifted clocks, and the kernel needs them unshifted. */
#include "preload.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <threads.h>

/* Only glibc has it. */
extern void *dlvsym(void *, const char *, const char *) __attribute__((weak));

struct timespec real_deadline(clockid_t clock, const struct timespec *deadline) {
    return to_timespec(from_timespec(deadline) - shift_of(clock));
}

/* A condition variable does not tell its clock, but the two clocks are decades apart. */
static clockid_t nearest_clock(const struct timespec *deadline) {
    int64_t time = from_timespec(deadline);
    int64_t from_date = llabs(time - shown_time(CLOCK_REALTIME));
    int64_t from_uptime = llabs(time - shown_time(CLOCK_MONOTONIC));
    return from_date < from_uptime ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

int pthread_cond_timedwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           const struct timespec *restrict deadline) {
    static __typeof__(&pthread_cond_timedwait) wait;
    /* Before glibc 2.36, a plain lookup finds the function for an older layout of the variable. */
    if (!wait && dlvsym)
        wait = dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
    if (!wait)
        wait = REAL(pthread_cond_timedwait);
    struct timespec real = real_deadline(nearest_clock(deadline), deadline);
    return wait(condition, mutex, &real);
}

int pthread_cond_clockwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           clockid_t clock, const struct timespec *restrict deadline) {
    struct timespec real = real_deadline(clock, deadline);
    return REAL(pthread_cond_clockwait)(condition, mutex, clock, &real);
}

int cnd_timedwait(cnd_t *restrict condition, mtx_t *restrict mutex,
                  const struct timespec *restrict deadline) {
    struct timespec real = real_deadline(CLOCK_REALTIME, deadline);
    return REAL(cnd_timedwait)(condition, mutex, &real);
}

#define WAIT_BY_DATE(name, Object)                                                                 \
    int name(Object *restrict object, const struct timespec *restrict deadline) {                  \
        struct timespec real = real_deadline(CLOCK_REALTIME, deadline);                            \
        return REAL(name)(object, &real);                                                          \
    }

#define WAIT_BY_CLOCK(name, Object)                                                                \
    int name(Object *restrict object, clockid_t clock, const struct timespec *restrict deadline) { \
        struct timespec real = real_deadline(clock, deadline);                                     \
        return REAL(name)(object, clock, &real);                                                   \
    }

WAIT_BY_DATE(sem_timedwait, sem_t)
WAIT_BY_DATE(mtx_timedlock, mtx_t)
WAIT_BY_DATE(pthread_mutex_timedlock, pthread_mutex_t)
WAIT_BY_DATE(pthread_rwlock_timedrdlock, pthread_rwlock_t)
WAIT_BY_DATE(pthread_rwlock_timedwrlock, pthread_rwlock_t)
#ifdef __GLIBC__
WAIT_BY_CLOCK(sem_clockwait, sem_t)
WAIT_BY_CLOCK(pthread_mutex_clocklock, pthread_mutex_t)
WAIT_BY_CLOCK(pthread_rwlock_clockrdlock, pthread_rwlock_t)
WAIT_BY_CLOCK(pthread_rwlock_clockwrlock, pthread_rwlock_t)
#endif
