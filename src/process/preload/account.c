/* What a program takes for granted on its author's computer, and the sandbox would lack. */
#include "preload.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

char *getlogin(void) { return getenv("USER"); }

/* The user that programs run as, when the grader is root, has no account. */
struct passwd *getpwuid(uid_t user) {
    static struct passwd account = {.pw_passwd = "x", .pw_gecos = "", .pw_shell = "/bin/sh"};
    if (user != getuid())
        return REAL(getpwuid)(user);
    account.pw_name = getenv("USER");
    account.pw_dir = getenv("HOME");
    account.pw_uid = user;
    account.pw_gid = getgid();
    return &account;
}

/* The C library's own always writes to /tmp. */
FILE *tmpfile(void) {
    char name[] = ".tmpfile-XXXXXX";
    int file = mkstemp(name);
    if (file < 0)
        return NULL;
    unlink(name);
    return fdopen(file, "w+");
}
