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

static void skip(int64_t nanoseconds) {
    static int64_t sleeps, slept;
    slept += nanoseconds;
    if (++sleeps > MOST_SLEEPS || slept > MOST_SLEPT) {
        if (!await_key())
            end_endless_sleep();
        sleeps = slept = 0;
    }
    advance_clocks(nanoseconds);
}

static bool has_children(void) {
    int earlier_error = errno;
    siginfo_t child;
    bool found = waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
    errno = earlier_error;
    return found;
}

static bool try_to_skip(int64_t nanoseconds) {
    if (nanoseconds < 0 || !has_one_thread() || is_forked() || has_children())
        return false;
    skip(nanoseconds);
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

/* Java's Thread.sleep. The places in JNI's table of functions are fixed by its specification. */
typedef void *const *const *JniEnv;
enum { GET_STATIC_METHOD_ID = 113, CALL_STATIC_INT_METHOD = 129 };
typedef void JvmSleep(JniEnv env, void *thread_class, int64_t time);

static int java_threads(JniEnv env, void *thread_class) {
    void *(*find)(JniEnv, void *, const char *, const char *) = (*env)[GET_STATIC_METHOD_ID];
    int (*call)(JniEnv, void *, void *, ...) = (*env)[CALL_STATIC_INT_METHOD];
    return call(env, thread_class, find(env, thread_class, "activeCount", "()I"));
}

static void *jvm_function(const char *name) {
    static void *jvm;
    if (!jvm)
        jvm = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
    return dlsym(jvm ? jvm : RTLD_NEXT, name);
}

static void java_sleep(const char *name, JniEnv env, void *thread_class, int64_t time,
                       int64_t unit) {
    if (time > 0 && java_threads(env, thread_class) == 1 && !has_children()) {
        skip(time > MOST_SLEPT / unit ? MOST_SLEPT + 1 : time * unit);
        time = 0;
    }
    /* Even a sleep of no time must throw if the thread was interrupted. */
    ((JvmSleep *)jvm_function(name))(env, thread_class, time);
}

void JVM_Sleep(JniEnv env, void *thread_class, int64_t time) {
    bool is_java_21 = jvm_function("JVM_VirtualThreadStart");
    java_sleep("JVM_Sleep", env, thread_class, time, is_java_21 ? 1 : MILLISECOND);
}

void JVM_SleepNanos(JniEnv env, void *thread_class, int64_t time) {
    java_sleep("JVM_SleepNanos", env, thread_class, time, 1);
}
