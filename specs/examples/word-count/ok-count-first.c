// Correct: the count stands before the word, ties come last seen first, and errors use perror.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static char words[1000][64];
static int counts[1000];

int main(int argc, char **argv) {
    if (argc != 3) {
        puts("Give me two file names, please.");
        return 2;
    }
    FILE *in = fopen(argv[1], "r");
    FILE *out = in ? fopen(argv[2], "w") : NULL;
    if (!out) {
        perror("fopen");
        return 1;
    }
    char word[64];
    int different = 0, total = 0;
    for (; different < 1000 && fscanf(in, "%63s", word) == 1; total++) {
        for (char *c = word; *c; c++)
            *c = tolower((unsigned char)*c);
        int i = 0;
        while (i < different && strcmp(words[i], word) != 0)
            i++;
        if (i == different)
            strcpy(words[different++], word);
        counts[i]++;
    }
    for (int count = total; count > 0; count--)
        for (int i = different - 1; i >= 0; i--)
            if (counts[i] == count)
                fprintf(out, "%5d  %s\n", count, words[i]);
    fclose(in);
    fclose(out);
    printf("Total: %d\n", total);
    return 0;
}
