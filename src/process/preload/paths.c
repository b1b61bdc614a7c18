/* Opening files as Windows does: in any letter case, and with backslashes between folders.
 *
 * A name is changed only if no file has it, and only below the working folder. */
#include "preload.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool exists(const char *path) { return syscall(SYS_faccessat, AT_FDCWD, path, F_OK) == 0; }

/* Respells `name`, the last part of `path`, as its folder has it. Reads the folder with no malloc. */
static bool respell(char *path, char *name) {
    char first = *name;
    *name = '\0';
    int folder = syscall(SYS_openat, AT_FDCWD, *path ? path : ".", O_RDONLY | O_DIRECTORY);
    *name = first;
    if (folder < 0)
        return false;
    _Alignas(struct dirent64) char entries[4096];
    bool found = false;
    long size;
    while (!found && (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0)
        for (long at = 0; at < size && !found; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            const char *other = ((struct dirent64 *)(entries + at))->d_name;
            found = strcasecmp(other, name) == 0;
            if (found)
                strcpy(name, other);
        }
    close(folder);
    return found;
}

/* Whether `path` leads to a file once it is respelt, or if it `may_be_new`, to its folder. */
static bool find(char *path, char *name, bool may_be_new) {
    for (;;) {
        char *end = name + strcspn(name, "/\\");
        bool is_last = !*end;
        *end = '\0';
        bool found = end == name || exists(path) || respell(path, name);
        if (is_last || !found)
            return found || (is_last && may_be_new);
        *end = '/';
        name = end + 1;
    }
}

/* The path that Windows would take `path` for, which may be written to `room`. */
static const char *meant(const char *path, char room[PATH_MAX], bool may_be_new) {
    const char *home = getenv("GRADE_WINDOWS_PATHS") ? getenv("HOME") : NULL;
    size_t kept = home && path && *path == '/' ? strlen(home) : 0;
    if (!home || !path || !*path || strlen(path) >= PATH_MAX || strncmp(path, home, kept) != 0)
        return path;
    int error = errno;
    const char *rest = path;
    /* Some IDEs run a program in a folder below its project, whose files it then opens with `..`. */
    while (!may_be_new && (strncmp(rest, "../", 3) == 0 || strncmp(rest, "..\\", 3) == 0))
        rest += 3;
    bool found = !exists(path) && find(strcpy(room, rest), room + kept, may_be_new);
    errno = error;
    return found ? room : path;
}

#define MEANT(may_be_new) meant(path, (char[PATH_MAX]){0}, may_be_new)

#define OPEN(name)                                                                                 \
    int name(const char *path, int flags, ...) {                                                   \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;                       \
        int mode = has_mode ? va_arg(rest, int) : 0;                                               \
        va_end(rest);                                                                              \
        int device = open_random_device(path);                                                     \
        return device >= 0 ? device : REAL(name)(MEANT(flags & O_CREAT), flags, mode);             \
    }

OPEN(open)
OPEN(open64)

#define FOPEN(name)                                                                                \
    FILE *name(const char *path, const char *mode) {                                               \
        int device = open_random_device(path);                                                     \
        return device >= 0 ? fdopen(device, mode) : REAL(name)(MEANT(*mode != 'r'), mode);         \
    }

FOPEN(fopen)
FOPEN(fopen64)

FILE *freopen(const char *path, const char *mode, FILE *stream) {
    return REAL(freopen)(MEANT(*mode != 'r'), mode, stream);
}

int access(const char *path, int mode) { return REAL(access)(MEANT(false), mode); }

DIR *opendir(const char *path) { return REAL(opendir)(MEANT(false)); }

/* These go to the kernel, since older C libraries have no function of either name. */
int stat(const char *path, struct stat *status) {
    return syscall(SYS_newfstatat, AT_FDCWD, MEANT(false), status, 0);
}

int stat64(const char *path, struct stat64 *status) { return stat(path, (struct stat *)status); }

/* What a program that was built for those libraries calls in their place. */
int __xstat(int version, const char *path, struct stat *status) {
    (void)version;
    return stat(path, status);
}

int __xstat64(int version, const char *path, struct stat64 *status) {
    return __xstat(version, path, (struct stat *)status);
}
