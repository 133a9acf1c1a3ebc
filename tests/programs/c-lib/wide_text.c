/* UTF-8 and wide characters. */
#define _GNU_SOURCE
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

int main(void) {
    char bytes[32];
    printf("%s %d %d\n", setlocale(LC_ALL, NULL), wctomb(bytes, L'é'), setlocale(LC_ALL, "no_SUCH") == NULL);
    puts(setlocale(LC_ALL, "C.UTF-8"));

    wchar_t wide[32], word[8], *end;
    size_t count = mbstowcs(wide, "aé日😀", 32);
    printf("%zu %d %ls|%5.3ls|%lc\n", count, wcswidth(wide, count), wide, wide, wide[2]);
    printf("%zd %zd %zd\n", mbstowcs(NULL, "\xc0\x80", 0), mbstowcs(NULL, "\xed\xa0\x80", 0), wcstombs(NULL, wide, 0));

    mbstate_t state = {0};
    char16_t unit;
    printf("%zd ", mbrtoc16(&unit, "\xf0\x9f", 2, &state));
    printf("%zd ", mbrtoc16(&unit, "\x98\x80", 2, &state));
    printf("%x %zd ", unit, c16rtomb(bytes, unit, &(mbstate_t){0}));
    printf("%zd ", mbrtoc16(&unit, "", 0, &state));
    printf("%x\n", unit);

    for (const wchar_t *p = L"aÉжΩß日7¿\u2003\u0301"; *p; p++)
        printf("%x: %d%d%d%d%d %x %x %d\n", *p, !!iswalpha(*p), !!iswupper(*p), !!iswlower(*p), !!iswpunct(*p),
               !!iswspace(*p), towupper(*p), towlower(*p), wcwidth(*p));

    printf("%d ", swprintf(wide, 32, L"[%4ls|%-4s|%.1f|%lc]", L"日本", "é", 2.25, L'ж'));
    printf("%ls %d\n", wide, swprintf(word, 8, L"%9d", 1));
    int number, taken;
    printf("%d ", swscanf(L"ключ=42", L"%7l[а-я]=%d%n", word, &number, &taken));
    printf("%ls %d %d %g ", word, number, taken, wcstod(L" 1.5e2日", &end));
    printf("%ls %ld %ls\n", end, wcstol(L"-0x1f", NULL, 0), wcsstr(L"один два", L"два"));
    wcsftime(wide, 32, L"%Y年%m月", &(struct tm){.tm_year = 124, .tm_mon = 1});
    printf("%ls\n", wide);
}
