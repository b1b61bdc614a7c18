/* The clocks: the first look at the date reads GRADE_CLOCK_NS, and all jump over skipped sleeps. */
#include "preload.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <unistd.h>

/* So many looks at a clock, so close together, are a delay loop: `while (clock() < end);`. */
#define SPIN_LOOKS 5000
#define SPIN_GAP (10 * MICROSECOND)
/* A longer gap may be just an interrupt, so it takes back only this many. */
#define GAP_PENALTY 50

/* time() leaves out short waits between two looks, up to this much in all. */
#define MOST_LEFT_OUT (3 * SECOND)

#define LONGEST_SECONDS INT64_C(6000000000)

extern char __libc_single_threaded __attribute__((weak));

static pid_t first_pid;
static int64_t date_shift;
static _Atomic bool date_started;
static _Atomic int64_t skipped;
/* The part of `skipped` that would have been spent computing. */
static int64_t spun;

int64_t from_timespec(const struct timespec *time) {
    int64_t seconds = time->tv_sec < LONGEST_SECONDS ? time->tv_sec : LONGEST_SECONDS;
    return seconds < 0 ? -1 : seconds * SECOND + time->tv_nsec;
}

struct timespec to_timespec(int64_t nanoseconds) {
    if (nanoseconds < 0)
        nanoseconds = 0;
    return (struct timespec){.tv_sec = nanoseconds / SECOND, .tv_nsec = nanoseconds % SECOND};
}

/* Not strtol(), which newer headers turn into a function that older systems lack. */
int64_t leading_number(const char *text) {
    int64_t number = 0;
    for (; *text >= '0' && *text <= '9' && number < INT64_MAX / 10; text++)
        number = number * 10 + (*text - '0');
    return number;
}

static int64_t real_time(clockid_t clock) {
    struct timespec now = {0};
    REAL(clock_gettime)(clock, &now);
    return from_timespec(&now);
}

/* Also called on first use, since other libraries' constructors may run earlier. */
__attribute__((constructor)) static void start_clock(void) {
    if (!first_pid)
        first_pid = getpid();
}

void restart_date(void) { date_started = false; }

/* The date starts when it is first read, so a seed from it does not depend on the machine's speed. */
static int64_t shifted_date(int64_t real) {
    const char *start = date_started ? NULL : getenv("GRADE_CLOCK_NS");
    if (start) {
        date_shift = leading_number(start) - real;
        date_started = true;
    }
    return real + date_shift;
}

bool has_one_thread(void) { return &__libc_single_threaded && __libc_single_threaded; }

bool is_warm_run(void) {
    const char *first = getenv("GRADE_RUN_PID");
    return first && leading_number(first) == getpid();
}

bool is_forked(void) {
    start_clock();
    return getpid() != first_pid && !is_warm_run();
}

int64_t shift_of(clockid_t clock) {
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
        if (!date_started)
            shifted_date(real_time(CLOCK_REALTIME));
        return date_shift + skipped;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
        return skipped;
    case CLOCK_PROCESS_CPUTIME_ID:
        return spun;
    default:
        return 0;
    }
}

void advance_clocks(int64_t nanoseconds) { skipped += nanoseconds; }

static int64_t shifted(clockid_t clock, int64_t real) {
    return clock == CLOCK_REALTIME ? shifted_date(real) + skipped : real + shift_of(clock);
}

int64_t shown_time(clockid_t clock) { return shifted(clock, real_time(clock)); }

static void hurry_delay_loop(void) {
    static int64_t last_look, looks;
    if (!has_one_thread())
        return;
    int64_t now = real_time(CLOCK_MONOTONIC);
    if (now - last_look >= SPIN_GAP)
        looks = looks > GAP_PENALTY ? looks - GAP_PENALTY : 0;
    else if (looks <= SPIN_LOOKS)
        looks++;
    last_look = now;
    if (looks > SPIN_LOOKS) {
        spun += MILLISECOND;
        advance_clocks(MILLISECOND);
    }
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    hurry_delay_loop();
    int result = REAL(clock_gettime)(clock, now);
    if (result == 0)
        *now = to_timespec(shifted(clock, from_timespec(now)));
    return result;
}

static struct timespec look_at(clockid_t clock) {
    hurry_delay_loop();
    return to_timespec(shown_time(clock));
}

/* The date for time(), which leaves out short waits. Otherwise a busy machine would give a new seed
 * to a program that calls srand(time(0)) in each round, and an idle one would not. */
static int64_t steady_date(void) {
    static int64_t last_look, last_used, left_out;
    static _Atomic int64_t shift;
    int64_t now = real_time(CLOCK_REALTIME), used = real_time(CLOCK_PROCESS_CPUTIME_ID);
    if (!shift) {
        const char *start = getenv("GRADE_CLOCK_NS");
        shift = start ? leading_number(start) - now : 0;
    } else if (now - last_look < SECOND && left_out < MOST_LEFT_OUT && has_one_thread() &&
               !is_forked() && !has_children()) {
        left_out += now - last_look - (used - last_used);
    }
    last_look = now;
    last_used = used;
    return now + shift + skipped - left_out;
}

time_t time(time_t *copy) {
    hurry_delay_loop();
    time_t now = steady_date() / SECOND;
    if (copy)
        *copy = now;
    return now;
}

#if __GLIBC__ == 2 && __GLIBC_MINOR__ < 31
typedef struct timezone zone_type;
#else
typedef void zone_type;
#endif

int gettimeofday(struct timeval *restrict now, zone_type *restrict zone) {
    /* The header forbids a null `now`, but the C library lets it pass. */
    struct timeval *volatile wanted = now;
    struct timespec exact = look_at(CLOCK_REALTIME);
    if (wanted)
        *wanted = (struct timeval){.tv_sec = exact.tv_sec, .tv_usec = exact.tv_nsec / MICROSECOND};
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

int timespec_get(struct timespec *now, int base) {
    if (base != TIME_UTC)
        return REAL(timespec_get)(now, base);
    *now = look_at(CLOCK_REALTIME);
    return base;
}

int ftime(struct timeb *now) {
    struct timespec exact = look_at(CLOCK_REALTIME);
    *now = (struct timeb){.time = exact.tv_sec, .millitm = exact.tv_nsec / MILLISECOND};
    return 0;
}

clock_t clock(void) {
    struct timespec used = look_at(CLOCK_PROCESS_CPUTIME_ID);
    return from_timespec(&used) / (SECOND / CLOCKS_PER_SEC);
}
