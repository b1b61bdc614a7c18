/* What the parts of the preloaded library share. */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define SECOND INT64_C(1000000000)
#define MILLISECOND INT64_C(1000000)
#define MICROSECOND INT64_C(1000)

#define INTERNAL __attribute__((visibility("hidden")))

/* The C library's function of this name, looked up once. */
#define REAL(name)                                                                                 \
    ({                                                                                             \
        static __typeof__(&name) found;                                                            \
        found ? found : (found = (__typeof__(&name))dlsym(RTLD_NEXT, #name));                      \
    })

/* In nanoseconds; very long times are cut to some centuries. */
INTERNAL int64_t from_timespec(const struct timespec *time);
INTERNAL struct timespec to_timespec(int64_t nanoseconds);
/* The number that `text` starts with, or 0. */
INTERNAL int64_t leading_number(const char *text);

/* What the program sees on a clock, and how far that is ahead of the truth. */
INTERNAL int64_t shown_time(clockid_t clock);
INTERNAL int64_t shift_of(clockid_t clock);
INTERNAL void advance_clocks(int64_t nanoseconds);

/* Makes the next look at the date read GRADE_CLOCK_NS, and the sleeps that were skipped. */
INTERNAL void restart_date(void);
INTERNAL void skip_sleep(int64_t nanoseconds);

/* Whether this process draws its randomness from next_random(). */
INTERNAL bool is_seeded(void);
INTERNAL uint64_t next_random(void);
INTERNAL int open_random_device(const char *path);

INTERNAL bool has_children(void);
INTERNAL bool has_one_thread(void);
/* Whether a warm runtime forked this process, which then counts as the first of a run. */
INTERNAL bool is_warm_run(void);
/* Whether this process is a copy that the program made by fork(). */
INTERNAL bool is_forked(void);
/* A real deadline for one that was worked out from a shifted clock. */
INTERNAL struct timespec real_deadline(clockid_t clock, const struct timespec *deadline);
