/* Linked into a program that is built with AddressSanitizer. Writes what it finds to a file.
 *
 * The file's first line is `started`. Then comes the sanitizer's report of an error, or when the
 * program ends, `leak` with a count and a stack. With no leak, `kept` counts the program's own blocks
 * that a variable still leads to, `open` its open files, and `clean` says that there are none.
 *
 * The compilers' own leak checker has to trace the program, which the sandbox forbids. So this
 * looks, as that does, for blocks of the sanitizer's heap to which no variable leads any more. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* GCC does not ship the headers for all of these. */
void __asan_set_error_report_callback(void (*callback)(const char *));
size_t __asan_get_alloc_stack(void *block, void **trace, size_t size, int *thread);
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));
int __sanitizer_get_ownership(const volatile void *block);
size_t __sanitizer_get_allocated_size(const volatile void *block);
void __sanitizer_symbolize_pc(void *address, const char *format, char *text, size_t size);
void __real_exit(int code) __attribute__((noreturn));
extern void *__libc_stack_end;
extern FILE *_IO_list_all;

/* More than a program can allocate in its time. The room is only reserved. */
#define MOST_BLOCKS ((size_t)1 << 26)
#define MOST_FRAMES 24
/* Blocks are aligned, so the lowest bit of an address is free for this mark. */
#define REACHED ((uintptr_t)1)

static char result_path[4096];
static pid_t first_process;
/* Every block that was ever allocated, and then the blocks whose insides are still to be read. */
static uintptr_t *blocks, *waiting;
static size_t allocations, count, waiting_count;
/* Where the stack ended when the program called exit(). Its variables are then still alive. */
static void *stack_in_use;

const char *__asan_default_options(void) {
    return "allow_addr2line=1:allocator_may_return_null=1:detect_stack_use_after_return=0:"
           "quarantine_size_mb=32:detect_odr_violation=0:color=never";
}

static void record(const char *text) {
    int file = open(result_path, O_WRONLY | O_CREAT | O_APPEND, 0644);
    (void)!write(file, text, strlen(text));
    close(file);
}

static void on_malloc(const volatile void *block, size_t size) {
    (void)size;
    size_t at = __atomic_fetch_add(&allocations, 1, __ATOMIC_RELAXED);
    if (at < MOST_BLOCKS)
        blocks[at] = (uintptr_t)block;
}

static void on_free(const volatile void *block) { (void)block; }

__attribute__((constructor(101))) static void start(void) {
    snprintf(result_path, sizeof result_path, "%s/.memory", getenv("HOME"));
    first_process = getpid();
    blocks = mmap(NULL, 2 * MOST_BLOCKS * sizeof *blocks, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (blocks == MAP_FAILED || !__sanitizer_install_malloc_and_free_hooks(on_malloc, on_free))
        return;
    waiting = blocks + MOST_BLOCKS;
    __asan_set_error_report_callback(record);
    record("started\n");
}

void __wrap_exit(int code) {
    jmp_buf registers;
    setjmp(registers);
    stack_in_use = &registers;
    __real_exit(code);
}

static void *start_of(size_t at) { return (void *)(blocks[at] & ~REACHED); }

static size_t size_of(size_t at) { return __sanitizer_get_allocated_size(start_of(at)); }

static int by_address(const void *one, const void *other) {
    uintptr_t left = *(const uintptr_t *)one, right = *(const uintptr_t *)other;
    return (left > right) - (left < right);
}

/* Leaves in `blocks` those that were never freed, in order and each once. */
static void keep_live_blocks(void) {
    size_t all = allocations, live = 0;
    for (size_t at = 0; at < all; at++)
        if (__sanitizer_get_ownership(start_of(at)))
            blocks[live++] = blocks[at];
    qsort(blocks, live, sizeof *blocks, by_address);
    for (size_t at = 0; at < live; at++)
        if (at == 0 || blocks[at] != blocks[count - 1])
            blocks[count++] = blocks[at];
}

/* Marks each block to which a word between `from` and `to` points. */
static void reach_from(uintptr_t from, uintptr_t to) {
    size_t step = sizeof(uintptr_t);
    for (uintptr_t word = (from + step - 1) / step * step; word + step <= to; word += step) {
        uintptr_t address = *(const uintptr_t *)word;
        size_t low = 0, high = count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if ((uintptr_t)start_of(middle) <= address)
                low = middle + 1;
            else
                high = middle;
        }
        if (low-- > 0 && !(blocks[low] & REACHED) && address <= blocks[low] + size_of(low)) {
            blocks[low] |= REACHED;
            waiting[waiting_count++] = low;
        }
    }
}

static int reach_from_globals(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int at = 0; at < library->dlpi_phnum && !strstr(library->dlpi_name, "libasan"); at++) {
        const ElfW(Phdr) *part = &library->dlpi_phdr[at];
        uintptr_t from = library->dlpi_addr + part->p_vaddr;
        uintptr_t of_thread = (uintptr_t)library->dlpi_tls_data;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            reach_from(from, from + part->p_memsz);
        if (part->p_type == PT_TLS && of_thread)
            reach_from(of_thread, of_thread + part->p_memsz);
    }
    return 0;
}

/* Where the program or the library that asked for a block is loaded. */
static void *caller_of(void **frames, size_t depth) {
    Dl_info caller;
    return depth > 1 && dladdr(frames[1], &caller) ? caller.dli_fbase : NULL;
}

/* Records the blocks that no variable leads to or, with `reached`, those of the program's own that
 * one does. Says whether there were any. */
static bool record_blocks(const char *name, uintptr_t reached) {
    size_t bytes = 0, found = 0, depth = 0;
    void *first[MOST_FRAMES];
    Dl_info program;
    dladdr(&count, &program);
    for (size_t at = 0; at < count; at++) {
        void *frames[MOST_FRAMES];
        int thread;
        if ((blocks[at] & REACHED) != reached)
            continue;
        size_t its_depth = __asan_get_alloc_stack(start_of(at), frames, MOST_FRAMES, &thread);
        void *caller = caller_of(frames, its_depth);
        /* The dynamic loader keeps some blocks for threads that have ended. */
        if (reached ? caller != program.dli_fbase : (uintptr_t)caller == getauxval(AT_BASE))
            continue;
        bytes += size_of(at);
        if (found++ == 0)
            memcpy(first, frames, (depth = its_depth) * sizeof *frames);
    }
    char line[4096];
    snprintf(line, sizeof line, "%s %zu %zu\n", name, bytes, found);
    if (found)
        record(line);
    for (size_t at = 0; at < depth; at++) {
        __sanitizer_symbolize_pc(first[at], "#0 %s:%l\n", line, sizeof line);
        record(line);
    }
    return found;
}

/* The standard streams are on the list too, but not on the heap. */
static bool has_open_file(void) {
    for (FILE *file = _IO_list_all; file; file = file->_chain)
        if (__sanitizer_get_ownership(file))
            return true;
    return false;
}

/* Whether another thread still runs, whose variables cannot be read from here. */
static bool has_other_threads(void) {
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink > 3;
}

/* Runs after the program's own destructors and atexit functions. */
__attribute__((destructor(101))) static void finish(void) {
    if (!waiting || getpid() != first_process || allocations > MOST_BLOCKS || has_other_threads())
        return;
    keep_live_blocks();
    dl_iterate_phdr(reach_from_globals, NULL);
    if (stack_in_use)
        reach_from((uintptr_t)stack_in_use, (uintptr_t)__libc_stack_end);
    while (waiting_count > 0) {
        size_t at = waiting[--waiting_count];
        reach_from((uintptr_t)start_of(at), (uintptr_t)start_of(at) + size_of(at));
    }
    if (!record_blocks("leak", 0) && !record_blocks("kept", REACHED))
        record(has_open_file() ? "open\n" : "clean\n");
}
