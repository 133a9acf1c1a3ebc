/* printf, strtod, strtol and scanf on random formats and values. */
#include "random.h"
#include <errno.h>
#include <math.h>

static double any_double(void) {
    union {
        uint64_t bits;
        double value;
    } x = {next()};
    static const double specials[] = {0,   -0.0,     INFINITY, -INFINITY, NAN,    0.5,
                                      9.5, 999999.5, 1e15,     1e23,      5e-324, 0.0001};
    double whole = (double)(long)any_magnitude();
    switch (below(6)) {
    case 0: return x.value;
    case 1: return PICK(specials);
    case 2: return below(100000) / 64.0;
    case 3: return below(1000000) / 1000.0;
    default: return ldexp(whole, -(int)below(90));
    }
}

static long double any_long_double(void) {
    long double whole = any_magnitude();
    return ldexpl(whole, below(8) ? -(int)below(100) : (int)below(32800) - 16480);
}

static void make_format(char *format, const char *length, const char *letters) {
    *format++ = '%';
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (!below(5)) *format++ = *flag;
    if (below(2)) format += sprintf(format, "%d", 1 + below(30));
    if (below(3)) format += sprintf(format, ".%d", below(20) ? below(22) : below(900));
    sprintf(format, "%s%c", length, letters[below(strlen(letters))]);
}

#define SHOW(value) \
    do { \
        size_t size = below(4) ? sizeof text : below(12); \
        *text = 0; \
        int length = snprintf(text, size, format, value); \
        printf("%s %d <%s>\n", format, length, text); \
    } while (0)

static void print_once(void) {
    static char format[32], text[8192];
    static const char *const narrow[] = {"", "h", "hh"}, *const wide[] = {"l", "ll", "z", "j", "t"};
    make_format(format, PICK(narrow), "diuoxX");
    SHOW((int)any_magnitude());
    make_format(format, PICK(wide), "diuoxX");
    SHOW(any_magnitude());
    make_format(format, "", "s");
    SHOW("some text" + below(10));
    make_format(format, "", "feEaAF");
    SHOW(any_double());
    /* glibc drops the zeros of %#g when rounding carries into a new digit. */
    do make_format(format, "", "gG");
    while (strchr(format, '#'));
    SHOW(any_double());
    make_format(format, "L", "fea");
    SHOW(any_long_double());
}

static void parse(const char *text) {
    char *end;
    errno = 0;
    double x = strtod(text, &end);
    printf("%.60s: %a %d %td", text, x, errno, end - text);
    printf(" %a", strtof(text, NULL));
    printf(" %La\n", strtold(text, NULL));
}

static void parse_once(void) {
    static char text[12000];
    double x = fabs(any_double());
    sprintf(text, "%.*g", 1 + below(25), x), parse(text);
    long double wide = any_long_double();
    sprintf(text, "%.*Le", below(30), wide), parse(text);
    sprintf(text, "%La", any_long_double()), parse(text);

    /* Halfway between two doubles or floats, and a hair above. */
    long double halfway =
        below(2) ? ((long double)x + nextafter(x, 0)) / 2 : ((long double)(float)x + nextafterf(x, 0)) / 2;
    sprintf(text, "%.800Le", halfway), parse(text);
    if (isfinite(halfway)) strchr(text, 'e')[-1] = '1', parse(text);

    random_text(text, below(10), "00123456789..eE+-xpinfa "), parse(text);
    const char *alphabet = below(2) ? "0123456789" : "001f9z+-xX ";
    random_text(text, below(24), alphabet);
    static const int bases[] = {0, 2, 8, 10, 10, 16, 36};
    int base = PICK(bases);
    char *end;
    errno = 0;
    long n = strtol(text, &end, base);
    printf("%s base %d: %ld %d %td", text, base, n, errno, end - text);
    printf(" %lu\n", strtoul(text, NULL, base));
}

static void scan_once(void) {
    static const char *const formats[] = {"%d%n",    "%3d%n",    "%i%n",  "%lx%n",     "%hho%n", "%lu%n",
                                          "%f%n",    "%4lf%n",   "%5s%n", "%c%n",      " %c%n",  "%[0-5]%n",
                                          "%[^.]%n", "%*d %d%n", "1%d%n", "%*[ ]%s%n", "%%%d%n"};
    char text[16];
    random_text(text, below(8), "0011234567899 +-.ae%");
    const char *format = PICK(formats);
    uint64_t value[2] = {0};
    int taken = -1, count = sscanf(text, format, value, &taken);
    printf("<%s> %s: %d %lx %d\n", text, format, count, value[0], taken);
}

int main(void) {
    for (int i = 0; i < 3000 * ROUNDS; i++) print_once(), parse_once(), scan_once(), scan_once();
}
