/* iconv, and how it stops. */
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

static void convert(const char *to, const char *from, char *text, size_t size, size_t room) {
    char result[32], *end = result;
    iconv_t converter = iconv_open(to, from);
    size_t status = iconv(converter, &text, &size, &end, &room);
    printf("%s, %zu left:", status ? strerror(errno) : "done", size);
    for (char *p = result; p < end; p++) printf(" %02x", *p & 255);
    putchar('\n');
    iconv_close(converter);
}

int main(void) {
    convert("UTF-16BE", "utf-8", "aé😀", 7, 32);
    convert("UTF-8", "UTF-16LE", "\x3d\xd8\x00\xde", 4, 32);
    convert("UTF-32LE", "ISO-8859-1", "\xe9\xe8", 2, 7);
    convert("ASCII", "UTF-8", "aé", 3, 32);
    convert("LATIN1", "UTF-8", "é\xc3", 3, 32);
    printf("%d\n", iconv_open("no-such", "UTF-8") == (iconv_t)-1);
}
