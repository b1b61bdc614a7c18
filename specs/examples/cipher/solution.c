#include <stdio.h>

char rotate(char c, int key) {
    if (c >= 'a' && c <= 'z') return 'a' + (c - 'a' + key) % 26;
    if (c >= 'A' && c <= 'Z') return 'A' + (c - 'A' + key) % 26;
    return c;
}

void encode(char *text, int key) {
    for (int i = 0; text[i]; i++) {
        text[i] = rotate(text[i], key);
    }
}

int main(void) {
    char line[BUFSIZ];
    while (fgets(line, sizeof line, stdin)) {
        encode(line, 13);
        fputs(line, stdout);
    }
}
