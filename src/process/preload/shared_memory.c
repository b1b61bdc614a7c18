/* Named semaphores and shared memory, kept in the working folder since /dev/shm is closed.
 * Python's `multiprocessing` needs them. */
#include "preload.h"

#include <fcntl.h>
#include <limits.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *file_of(const char *kind, const char *name, char path[PATH_MAX]) {
    const char *home = getenv("HOME");
    snprintf(path, PATH_MAX, "%s/.%s.%s", home ? home : ".", kind, name + (*name == '/'));
    return path;
}

#define FILE_OF(kind) file_of(kind, name, (char[PATH_MAX]){0})

int shm_open(const char *name, int flags, mode_t mode) {
    return open(FILE_OF("memory"), flags | O_CLOEXEC, mode);
}

int shm_unlink(const char *name) { return unlink(FILE_OF("memory")); }

sem_t *sem_open(const char *name, int flags, ...) {
    int file = open(FILE_OF("semaphore"), O_RDWR | (flags & (O_CREAT | O_EXCL)), 0600);
    if (file < 0)
        return SEM_FAILED;
    bool is_new = lseek(file, 0, SEEK_END) == 0;
    sem_t *semaphore = MAP_FAILED;
    if (ftruncate(file, sizeof *semaphore) == 0)
        semaphore = mmap(NULL, sizeof *semaphore, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (semaphore == MAP_FAILED)
        return SEM_FAILED;
    if (is_new && flags & O_CREAT) {
        va_list rest;
        va_start(rest, flags);
        (void)va_arg(rest, int); /* The mode. */
        sem_init(semaphore, true, va_arg(rest, unsigned));
        va_end(rest);
    }
    return semaphore;
}

int sem_close(sem_t *semaphore) { return munmap(semaphore, sizeof *semaphore); }

int sem_unlink(const char *name) { return unlink(FILE_OF("semaphore")); }
