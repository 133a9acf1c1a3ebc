#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double pi = 4 * atan(1.0), kilo = pow(2, 10) + floor(-0.5);
static const int order = (strcmp("ab", "ac") < 0) + abs(-4) + sizeof(char[__builtin_strlen("four")]);
struct pair { long a, b; };

static long add(int count, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, count);
    struct pair pair = __builtin_va_arg(list, struct pair);
    return count + pair.a + pair.b + (long)__builtin_va_arg(list, long double);
}
#define INLINE extern inline __attribute__((always_inline, gnu_inline))
INLINE long counted(int unused, ...) { return add(__builtin_va_arg_pack_len(), __builtin_va_arg_pack()); }
INLINE int say(const char *format, ...) { return printf(format, "said", __builtin_va_arg_pack()); }
INLINE int twice(const char *format, ...) { return say(format, __builtin_va_arg_pack()) + say(format, __builtin_va_arg_pack()); }
__attribute__((cold)) void chilly(void);

int main(void) {
    printf("%.15g %g %d\n", pi, kilo, order);
    twice("%s %d %g %s\n", (char)1, 2.5f, "three");
    say("%s %ld\n", counted(0, (struct pair){10, 20}, 300.0L));
    struct { char name[6]; int list[3]; } record;
    printf("%zu %zu %zu\n", __builtin_object_size(record.name, 0), __builtin_object_size(record.name, 1), __builtin_object_size(&record.list[1], 0));
    unsigned __int128 swapped = __builtin_bswap128(0x0102);
    printf("%lx %g %d\n", (long)(swapped >> 64), __builtin_powi(2, -2), __builtin_speculation_safe_value(order));
    printf("%d %d %d\n", (int)((size_t)__builtin_alloca_with_align(3, 512) % 64), __builtin_has_attribute(chilly, cold), __builtin_has_attribute(chilly, weak));
}
