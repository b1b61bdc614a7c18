/* What a program draws from the kernel's randomness follows from GRADE_SEED, so a regrading repeats. */
#include "preload.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

/* How much a program can read from /dev/urandom, each time that it opens it. */
#define DEVICE_BYTES (1 << 20)

/* Only a run's first process is seeded. Its children would otherwise all draw the same numbers. */
bool is_seeded(void) { return (getpid() == getpgrp() || is_warm_run()) && getenv("GRADE_SEED"); }

/* The SplitMix64 generator. */
uint64_t next_random(void) {
    static _Atomic uint64_t draws;
    static uint64_t seed;
    const char *given = seed ? NULL : getenv("GRADE_SEED");
    if (given)
        seed = leading_number(given);
    uint64_t mixed = seed + ++draws * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

static long fill(void *buffer, size_t length, unsigned flags) {
    if (!is_seeded() || !buffer)
        return REAL(syscall)(SYS_getrandom, buffer, length, flags);
    for (size_t done = 0; done < length; done += sizeof(uint64_t)) {
        uint64_t bits = next_random();
        size_t rest = length - done;
        memcpy((char *)buffer + done, &bits, rest < sizeof bits ? rest : sizeof bits);
    }
    return length;
}

ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    return fill(buffer, length, flags);
}

int getentropy(void *buffer, size_t length) { return fill(buffer, length, 0) < 0 ? -1 : 0; }

void arc4random_buf(void *buffer, size_t length) { fill(buffer, length, 0); }

uint32_t arc4random(void) {
    uint32_t bits;
    fill(&bits, sizeof bits, 0);
    return bits;
}

uint32_t arc4random_uniform(uint32_t bound) { return (uint64_t)arc4random() * bound >> 32; }

/* std::random_device of libstdc++, which asks the processor and not the kernel. */
uint32_t _ZNSt13random_device9_M_getvalEv(void) { return arc4random(); }

/* A Python that was built for old systems, as conda's is, makes the call by its number. */
long syscall(long number, ...) {
    long words[6];
    va_list given;
    va_start(given, number);
    for (int index = 0; index < 6; index++)
        words[index] = va_arg(given, long);
    va_end(given);
    if (number == SYS_getrandom)
        return fill((void *)words[0], words[1], words[2]);
    return REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* An unnamed file that stands in for /dev/urandom, or -1 if `path` is something else. */
int open_random_device(const char *path) {
    bool is_device = path && (!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random"));
    const char *folder = is_device && is_seeded() ? getenv("HOME") : NULL;
    int file = folder ? syscall(SYS_openat, AT_FDCWD, folder, O_TMPFILE | O_RDWR, 0600) : -1;
    char block[4096];
    for (off_t at = 0; file >= 0 && at < DEVICE_BYTES; at += sizeof block) {
        fill(block, sizeof block, 0);
        if (pwrite(file, block, sizeof block, at) != sizeof block) {
            close(file);
            return -1;
        }
    }
    return file;
}
