/* Conversions between every pair of arithmetic types, at run time, by compound assignment and in constants. */
#include <stdio.h>

#define TYPES(F, x) F(_Bool, x) F(char, x) F(unsigned char, x) F(short, x) F(unsigned short, x) F(int, x) F(unsigned, x) F(long, x) F(unsigned long, x) F(float, x) F(double, x) F(long double, x)
#define NAME(e) _Generic(e, _Bool: "b", char: "c", signed char: "sc", int: "i", unsigned: "u", long: "l", unsigned long: "ul", long long: "ll", unsigned long long: "ull", float: "f", double: "d", long double: "ld", char *: "s", const char *: "cs", void *: "v", const void *: "cv", default: "?")

#define ONE(to, constant) { volatile typeof(constant) value = constant; static to folded = constant; to target = 3; target += value; printf(" %.20Lg/%.20Lg%s", (long double)(to)value, (long double)target, folded == (to)value ? "" : "!"); }
#define ROW(constant) TYPES(ONE, constant) printf("\n")

int main(void) {
    ROW((char)-3); ROW((unsigned char)200); ROW((short)-300); ROW(-70000); ROW(4000000000u); ROW(-5000000000);
    ROW(18446744073709551000ul); ROW(100.75f); ROW(0.25); ROW(99.5L);
    const char *text = "";
    char buffer[1];
    printf("%s %s %s %s %s %s %s\n", NAME(1u + 1L), NAME(1ul + 1LL), NAME('a'), NAME((char)1 << 1L), NAME(1 ? 1 : 1.f), NAME(0x80000000), NAME(2147483648));
    printf("%s %s %s %s %s\n", NAME(1 ? text : buffer), NAME(1 ? (void *)0 : buffer), NAME(1 ? (void *)buffer : text), NAME("a"), NAME(&buffer[1] - buffer));
    volatile int minus = -7, two = 2;
    unsigned char byte = 200;
    _Bool flag = 0;
    byte /= minus, byte >>= 1L, flag--, flag++;
    printf("%d %d %d %u %d %d %d %d\n", minus / two, minus % two, minus >> 1, minus / 2u, minus < 1u, minus < 1L, byte, flag);
    static double not_a_number = 0.0 / 0.0, third = 1.0f / 3;
    printf("%f %.17g %d %d\n", not_a_number, third, '\377', (int)sizeof(char[(int)2.9]));
}
