// //IGNORE skips all of a sequence that has no character, so that what follows stays in step.
#include <iconv.h>
#include <stdio.h>
#include <string.h>

static void show(const char *encoding, char *from) {
    char text[32] = "", *to = text;
    size_t unread = strlen(from), room = sizeof text - 1;
    iconv(iconv_open("UTF-8//IGNORE", encoding), &from, &unread, &to, &room);
    puts(text);
}

int main(void) {
    show("GB2312", "a\xa2\xf0\xb0\xa1z");
    show("SHIFT_JIS", "a\x85\x41z");
    show("GB18030", "a\x85\x30\x81\x30z");
    show("EUC-KR", "a\xb0z");
}
