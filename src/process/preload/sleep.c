/* Sleeps take no time, unless another thread or process of the program could tell. */
#include "preload.h"

#include <poll.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <termios.h>
#include <threads.h>
#include <errno.h>
#include <unistd.h>

/* Past either of these, the program is taken to sleep without end. */
#define MOST_SLEEPS 200000
#define MOST_SLEPT (24 * 3600 * SECOND)

/* A program that sleeps on and on with the terminal in raw mode is polling for a key. */
static bool await_key(void) {
    struct termios settings;
    if (tcgetattr(STDIN_FILENO, &settings) != 0 || settings.c_lflag & ICANON)
        return false;
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&keyboard, 1, 0) == 0 && poll(&keyboard, 1, -1) == 1;
}

/* The grader takes a death by SIGVTALRM for the wall-time limit. */
static void end_endless_sleep(void) {
    sigset_t none;
    sigemptyset(&none);
    signal(SIGVTALRM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    raise(SIGVTALRM);
}

void skip_sleep(int64_t nanoseconds) {
    static int64_t sleeps, slept;
    slept += nanoseconds;
    if (++sleeps > MOST_SLEEPS || slept > MOST_SLEPT) {
        if (!await_key())
            end_endless_sleep();
        sleeps = slept = 0;
    }
    advance_clocks(nanoseconds);
}

bool has_children(void) {
    int earlier_error = errno;
    siginfo_t child;
    bool found = waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
    errno = earlier_error;
    return found;
}

static bool try_to_skip(int64_t nanoseconds) {
    if (nanoseconds < 0 || !has_one_thread() || is_forked() || has_children())
        return false;
    skip_sleep(nanoseconds);
    return true;
}

unsigned sleep(unsigned seconds) {
    return try_to_skip(seconds * SECOND) ? 0 : REAL(sleep)(seconds);
}

int usleep(useconds_t time) { return try_to_skip(time * MICROSECOND) ? 0 : REAL(usleep)(time); }

int nanosleep(const struct timespec *time, struct timespec *rest) {
    return try_to_skip(from_timespec(time)) ? 0 : REAL(nanosleep)(time, rest);
}

int thrd_sleep(const struct timespec *time, struct timespec *rest) {
    return try_to_skip(from_timespec(time)) ? 0 : REAL(thrd_sleep)(time, rest);
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                    struct timespec *rest) {
    bool until = flags & TIMER_ABSTIME;
    if (try_to_skip(from_timespec(time) - (until ? shown_time(clock) : 0)))
        return 0;
    struct timespec real = until ? real_deadline(clock, time) : *time;
    return REAL(clock_nanosleep)(clock, flags, &real, rest);
}

/* Python sleeps in this way up to version 3.10. */
int select(int count, fd_set *restrict reads, fd_set *restrict writes, fd_set *restrict errors,
           struct timeval *restrict timeout) {
    if (count == 0 && timeout) {
        struct timespec time = {timeout->tv_sec, timeout->tv_usec * MICROSECOND};
        if (try_to_skip(from_timespec(&time)))
            return 0;
    }
    return REAL(select)(count, reads, writes, errors, timeout);
}
