/* iconv's encodings of several bytes: every code, every character, and random texts cut at random places. */
#include "random.h"
#include <errno.h>
#include <iconv.h>
#include <stdbool.h>

static const char *const names[] = {"Shift_JIS", "CP932", "eucJP",  "ISO-2022-JP", "GB2312",
                                    "GBK",       "BIG5",  "EUC-KR", "CP949",       "GB18030"};
static const char *const other_names[] = {"SJIS",  "MS_KANJI", "WINDOWS-31J", "MS932", "SJIS-WIN", "UJIS",
                                          "EUC-CN", "CP936",   "windows-936", "BIG-5", "CP950",    "UHC"};

/* Gives the length of the result, or -1. */
static int convert(iconv_t converter, const void *text, size_t size, void *result, size_t room) {
    char *end = result;
    iconv(converter, NULL, NULL, NULL, NULL);
    if (iconv(converter, (char **)&text, &size, &end, &room) == (size_t)-1) return -1;
    return iconv(converter, NULL, NULL, &end, &room) ? -1 : end - (char *)result;
}

static void show(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char *)bytes)[i]);
    putchar(' ');
}

/* glibc's GB18030 changes with its version in these, and in their former places among the private characters. */
static bool is_disputed(const char *name, uint32_t c) {
    static const uint32_t rest[] = {0xe816,  0xe817,  0xe818,  0xe831,  0xe83b,  0xe855,  0xe81e,
                                    0xe826,  0xe82b,  0xe82c,  0xe832,  0xe843,  0xe854,  0xe864,
                                    0x20087, 0x20089, 0x200cc, 0x215d7, 0x2298f, 0x241fe};
    if (strcmp(name, "GB18030") != 0) return false;
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        if (c == rest[i]) return true;
    return c >= 0xe78d && c <= 0xe796;
}

static void decode_one(const char *name, iconv_t decoder, const unsigned char *bytes, size_t size) {
    uint32_t c;
    if (convert(decoder, bytes, size, &c, 4) == 4 && !is_disputed(name, c)) show(bytes, size), printf("%x\n", c);
}

static void every_code(const char *name, iconv_t decoder) {
    for (unsigned first = 0; first < 256; first++) {
        decode_one(name, decoder, (unsigned char[]){first}, 1);
        decode_one(name, decoder, (unsigned char[]){033, '(', 'J', first}, 4);
        for (unsigned second = 0; second < 256; second++) {
            decode_one(name, decoder, (unsigned char[]){first, second}, 2);
            decode_one(name, decoder, (unsigned char[]){0x8f, first, second}, 3);
            if (strstr(name, "2022")) decode_one(name, decoder, (unsigned char[]){033, '$', "B@"[first % 2], first, second}, 5);
            if (strstr(name, "18030"))
                decode_one(name, decoder, (unsigned char[]){first, '0' + below(10), second, '0' + below(10)}, 4);
        }
    }
}

/* Lists the characters that the encoding has, and gives their number. */
static size_t every_character(const char *name, iconv_t encoder, iconv_t decoder, uint32_t *found) {
    size_t count = 0;
    for (uint32_t c = 0, back; c < 0x110000; c += c < 0x10000 ? 1 : 0x1001) {
        char bytes[16];
        /* glibc drops the language tags. */
        int size = is_disputed(name, c) || c >> 7 == 0xe0000 >> 7 ? -1 : convert(encoder, &c, 4, bytes, sizeof bytes);
        if (size < 0) continue;
        printf("%x ", c), show(bytes, size), printf("%x\n", convert(decoder, bytes, size, &back, 4) == 4 ? back : 0);
        if (c != 033) found[count++] = c;
    }
    return count;
}

/* Converts with little input and little room at a time, which must make no difference. */
static size_t convert_in_pieces(iconv_t converter, char *text, size_t size, char *result) {
    char *end = result, *text_end = text + size;
    iconv(converter, NULL, NULL, NULL, NULL);
    /* The two libraries may need different numbers of calls, so this leaves the generator alone. */
    for (size_t turn = size; text < text_end; turn++) {
        size_t given = turn % 7, room = turn % 11;
        if (given > (size_t)(text_end - text)) given = text_end - text;
        if (iconv(converter, &text, &given, &end, &room) && errno != EINVAL && errno != E2BIG) exit(1);
    }
    for (size_t room = 0; iconv(converter, NULL, NULL, &end, &(size_t){room}); room++)
        if (errno != E2BIG) exit(1);
    return end - result;
}

static void random_texts(iconv_t encoder, iconv_t decoder, const uint32_t *characters, size_t count) {
    for (int i = 0; i < 300 * ROUNDS; i++) {
        uint32_t text[12];
        char bytes[128], back[128];
        size_t length = below(COUNT_OF(text));
        for (size_t j = 0; j < length; j++) text[j] = characters[below(below(2) ? count : 135)];
        size_t size = convert_in_pieces(encoder, (char *)text, 4 * length, bytes);
        show(bytes, size), show(back, convert_in_pieces(decoder, bytes, size, back)), putchar('\n');
    }
}

int main(void) {
    static uint32_t characters[0x11000];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        iconv_t encoder = iconv_open(names[i], "UTF-32LE"), decoder = iconv_open("UTF-32LE", names[i]);
        puts(names[i]);
        every_code(names[i], decoder);
        random_texts(encoder, decoder, characters, every_character(names[i], encoder, decoder, characters));
        iconv_close(encoder), iconv_close(decoder);
    }
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        iconv_t encoder = iconv_open(other_names[i], "UTF-8");
        for (const char *const *text = (const char *[]){"中", "①", "€", "똠", NULL}; *text; text++) {
            char bytes[8];
            int size = convert(encoder, *text, 3, bytes, sizeof bytes);
            show(bytes, size < 0 ? 0 : size);
        }
        puts(other_names[i]), iconv_close(encoder);
    }
}
