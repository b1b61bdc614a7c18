/* system(): the console commands of Windows act as they do there. */
#include "preload.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define BLANKS " \t\r\n"
#define SEPARATORS "&|;"

enum Command { UNKNOWN, PAUSE, CLEAR, TIMEOUT, NO_EFFECT };

static bool starts_with_word(const char *text, const char *word) {
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && strchr(BLANKS SEPARATORS ">/", text[length]);
}

static const char *skip_preamble(const char *text) {
    text += strspn(text, BLANKS SEPARATORS "@");
    return starts_with_word(text, "cmd /c") ? skip_preamble(text + strlen("cmd /c")) : text;
}

/* Windows' `timeout /t 3` waits, but the `timeout 3 program` of Unix runs something. */
static bool only_waits(const char *arguments) {
    while (*(arguments += strspn(arguments, BLANKS)) && !strchr(SEPARATORS ">", *arguments)) {
        if (!strchr("/-0123456789", *arguments))
            return false;
        arguments += strcspn(arguments, BLANKS SEPARATORS ">");
    }
    return true;
}

static enum Command recognise(const char *text) {
    static const char *const cosmetic[] = {"color", "title", "chcp", "mode", "echo off"};
    for (size_t index = 0; index < sizeof cosmetic / sizeof *cosmetic; index++)
        if (starts_with_word(text, cosmetic[index]))
            return NO_EFFECT;
    if (starts_with_word(text, "pause"))
        return PAUSE;
    if (starts_with_word(text, "cls") || starts_with_word(text, "clear"))
        return CLEAR;
    if (starts_with_word(text, "timeout") && only_waits(text + strlen("timeout")))
        return TIMEOUT;
    return UNKNOWN;
}

static void print(const char *text) {
    fputs(text, stdout);
    fflush(stdout);
}

static void read_key(void) {
    struct termios usual, raw;
    bool is_terminal = tcgetattr(STDIN_FILENO, &usual) == 0;
    if (!is_terminal)
        return;
    raw = usual;
    raw.c_lflag &= ~(ICANON | ECHO);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    char key;
    (void)!read(STDIN_FILENO, &key, 1);
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
}

static void perform(enum Command command, const char *text, size_t length) {
    bool silent = memchr(text, '>', length);
    /* A Windows console has no buffer, so all that came before is on its screen. */
    fflush(stdout);
    if (command == PAUSE) {
        print(silent ? "" : "Press any key to continue . . . ");
        read_key();
        print(silent ? "" : "\n");
    } else if (command == CLEAR) {
        print("\033[H\033[2J");
    } else if (command == TIMEOUT) {
        const char *number = text + strcspn(text, "0123456789" SEPARATORS);
        if (number[-1] == '-')
            read_key();
        else
            sleep(leading_number(number));
    }
}

/* `read -n 1 -p ...` is how students pause on macOS and Fedora, whose shell is bash. */
static int run_in_shell(const char *text) {
    char *arguments[] = {"bash", "-c", (char *)text, NULL};
    pid_t child;
    int status = -1;
    if (!starts_with_word(text, "read") ||
        posix_spawnp(&child, "bash", NULL, NULL, arguments, environ) != 0)
        return REAL(system)(text);
    waitpid(child, &status, 0);
    return status;
}

int system(const char *text) {
    if (!text)
        return REAL(system)(text);
    for (;;) {
        const char *start = skip_preamble(text);
        enum Command command = recognise(start);
        if (command == UNKNOWN)
            return run_in_shell(text + strspn(text, BLANKS SEPARATORS));
        size_t length = strcspn(start, SEPARATORS);
        perform(command, start, length);
        text = start + length;
        /* After `||` comes what to do had it failed, as in `cls || clear`. */
        if (*text == '|' || !*skip_preamble(text))
            return 0;
    }
}
