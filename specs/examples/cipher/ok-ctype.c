#include <ctype.h>
#include <stdio.h>

static char rotate(char c, int key)
{
    if (!isalpha(c))
        return c;
    char first = isupper(c) ? 'A' : 'a';
    return (c - first + key) % 26 + first;
}

static void encode(char text[], int key)
{
    for (; *text; text++)
        *text = rotate(*text, key);
}

int main()
{
    int c;
    while ((c = getchar()) != EOF)
        putchar(rotate(c, 13));
    return 0;
}
