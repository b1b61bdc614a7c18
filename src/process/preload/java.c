/* Java's sleeps and seeds. The JVM does both through functions of its own. */
#include "preload.h"

#include <string.h>

/* The places in the tables of functions are fixed by the specifications of JNI and JVMTI. */
typedef void *const *const *Table;
enum { GET_STATIC_METHOD_ID = 113, CALL_STATIC_INT_METHOD = 129, GET_JAVA_VM = 219, GET_ENV = 6 };
enum { GET_FRAME_LOCATION = 18, DEALLOCATE = 46, GET_CLASS_SIGNATURE = 47, GET_METHOD_CLASS = 64 };
enum { JVMTI_VERSION_1 = 0x30010000, STILL_STARTING = -2 };

#define FUNCTION(table, place, Result, ...) ((Result(*)(Table, __VA_ARGS__))(*(table))[place])

static void *jvm_function(const char *name) {
    static void *jvm;
    if (!jvm)
        jvm = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
    return dlsym(jvm ? jvm : RTLD_NEXT, name);
}

static int java_threads(Table env, void *thread_class) {
    void *count = FUNCTION(env, GET_STATIC_METHOD_ID, void *, void *, const char *,
                           const char *)(env, thread_class, "activeCount", "()I");
    return FUNCTION(env, CALL_STATIC_INT_METHOD, int, void *, void *, ...)(env, thread_class, count);
}

static void java_sleep(const char *name, Table env, void *thread_class, int64_t time, int64_t unit) {
    if (time > 0 && java_threads(env, thread_class) == 1 && !has_children()) {
        skip_sleep(time > INT64_MAX / 2 / unit ? INT64_MAX / 2 : time * unit);
        time = 0;
    }
    /* Even a sleep of no time must throw if the thread was interrupted. */
    ((void (*)(Table, void *, int64_t))jvm_function(name))(env, thread_class, time);
}

void JVM_Sleep(Table env, void *thread_class, int64_t time) {
    bool is_java_21 = jvm_function("JVM_VirtualThreadStart");
    java_sleep("JVM_Sleep", env, thread_class, time, is_java_21 ? 1 : MILLISECOND);
}

void JVM_SleepNanos(Table env, void *thread_class, int64_t time) {
    java_sleep("JVM_SleepNanos", env, thread_class, time, 1);
}

/* Whether the caller is one of the library's generators, or the start-up that orders Set.of. */
static bool caller_wants_a_seed(Table env) {
    static Table tools;
    if (!tools) {
        Table jvm;
        FUNCTION(env, GET_JAVA_VM, int, Table *)(env, &jvm);
        int error = FUNCTION(jvm, GET_ENV, int, Table *, int)(jvm, &tools, JVMTI_VERSION_1);
        if (error)
            return error == STILL_STARTING;
    }
    void *method, *class;
    int64_t location;
    char *name;
    if (FUNCTION(tools, GET_FRAME_LOCATION, int, void *, int, void **, int64_t *)(
            tools, NULL, 1, &method, &location) ||
        FUNCTION(tools, GET_METHOD_CLASS, int, void *, void **)(tools, method, &class) ||
        FUNCTION(tools, GET_CLASS_SIGNATURE, int, void *, char **, char **)(tools, class, &name, NULL))
        return false;
    bool is_library = !strncmp(name, "Ljava/util/", 11) || !strncmp(name, "Ljdk/internal/", 14);
    bool wants_seed = is_library && strstr(name, "Random");
    FUNCTION(tools, DEALLOCATE, int, char *)(tools, name);
    return wants_seed;
}

int64_t JVM_NanoTime(Table env, void *class) {
    (void)class;
    if (is_seeded() && caller_wants_a_seed(env))
        return next_random();
    return shown_time(CLOCK_MONOTONIC);
}

/* The JVM has read the date while it started. For the program, the date starts at its own first look. */
static void note_look_at_date(void) {
    static bool has_looked;
    if (!has_looked)
        restart_date();
    has_looked = true;
}

int64_t JVM_CurrentTimeMillis(Table env, void *class) {
    (void)class;
    if (is_seeded() && caller_wants_a_seed(env))
        return next_random();
    note_look_at_date();
    return shown_time(CLOCK_REALTIME) / MILLISECOND;
}

/* What Instant.now() calls. */
int64_t JVM_GetNanoTimeAdjustment(Table env, void *class, int64_t seconds) {
    note_look_at_date();
    return ((int64_t(*)(Table, void *, int64_t))jvm_function(__func__))(env, class, seconds);
}
