struct Mixed { int n; unsigned char small; double x; };
struct Floats { float a, b, c; };
struct Large { long items[4]; };
struct Str { const char *data; long length; };

struct Mixed kl_scale(struct Mixed m, short k, struct Large large);
struct Large kl_make(unsigned char n);

signed char narrow(signed char a, unsigned short b, _Bool flag, unsigned char mode) { return a * (b == 65535) - flag - mode; }
struct Floats mix(struct Mixed m, struct Floats f) { return (struct Floats){f.c + m.n, f.b + m.small, f.a + m.x}; }
void increment(long *n) { ++*n; }

struct Large reversed(long a, long b, long c, long d, long e, struct Str text, struct Large large) {
    return (struct Large){{large.items[3], text.data[text.length - 1], e + d + c, b + a}};
}

double call_back(void) {
    struct Mixed scaled = kl_scale((struct Mixed){3, 200, 0.25}, -2, kl_make(250));
    return scaled.n + scaled.small + scaled.x;
}
