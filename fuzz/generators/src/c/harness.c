/* What every generated C program starts with. */
#include <setjmp.h>
/* With PART as 1 or 2, this is half of the program. The first half defines the variables that both use. */
#ifndef PART
#define IN_PART(part) 1
#define SHARED static
#else
#define IN_PART(part) (PART == part)
#define SHARED
#endif
#if IN_PART(1)
#define VARIABLE(declaration, ...) SHARED declaration = __VA_ARGS__
#else
#define VARIABLE(declaration, ...) extern declaration
#endif
#define NOINLINE __attribute__((noinline))
enum { READABLE = 1, WRITABLE = 3 };
int putchar(int), strcmp(const char *, const char *), mprotect(void *, unsigned long, int);
unsigned long strlen(const char *);
void *malloc(unsigned long), *calloc(unsigned long, unsigned long), free(void *);
typedef signed char s8; typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef unsigned long u64; typedef __int128 s128; typedef unsigned __int128 u128; typedef long double f80;
VARIABLE(u64 checksum, 0);
VARIABLE(u64 noise_state, 1);
static volatile int zero;
static int opaque(int n) { return n + zero; }
static void *hidden(void *pointer) { void *volatile copy = pointer; return copy; }
NOINLINE static u64 stack_position(void) { volatile char here = 0; volatile u64 address = (u64)&here; return address; }
static long noise(void) { noise_state = noise_state * 6364136223846793005 + 1; return (long)noise_state >> (noise_state >> 58); }
static void mix(u64 value) { checksum = checksum * 31 + value; }
static void mix_bytes(void *start, int count) { for (u8 *byte = hidden(start); count--;) mix(*byte++); }
static void mix_sign(int order) { mix((order > 0) - (order < 0)); }
static void mix_wide(u128 value) { mix(value); mix(value >> 64); }
static void mix_float(double value) { union { double d; u64 bits; } both = {value}; mix(value == value ? both.bits : 1); }
static void mix_pairs(int count, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, count);
    while (count--) { mix(__builtin_va_arg(list, long)); mix_float(__builtin_va_arg(list, double)); }
    __builtin_va_end(list);
}
static jmp_buf landing;
static void leave_if(int condition) { if (condition) longjmp(landing, 1); }
NOINLINE static void leave_out_of_line(int condition) { leave_if(condition); }
void run_guarded(void (*body)(void));
_Noreturn void bail_out(void);
#if IN_PART(2)
static jmp_buf guard;
void run_guarded(void (*body)(void)) { if (setjmp(guard) == 0) body(); }
_Noreturn void bail_out(void) { longjmp(guard, 1); }
#endif
static u32 halves_swapped(u32 x) { union { u32 whole; u16 half[2]; } u = {x}, v; v.half[0] = u.half[1]; v.half[1] = u.half[0]; return v.whole; }
static long to_integer(double x) { return x > -1e18 && x < 1e18 ? (long)x : 0; }
static int magnitude(short x) { return x < 0 ? -x : x; }
static void print_checksum(void) { do putchar('0' + checksum % 10); while (checksum /= 10); putchar('\n'); }
#define MIX(x) _Generic((x) + 0, float: mix_float, double: mix_float, f80: mix_float, s128: mix_wide, u128: mix_wide, default: mix)(x)
#define FILL(a) for (int i = 0; i < 80; i++) a[i] = noise()
#define SHOW(a) for (int i = 0; i < 80; i++) MIX(a[i])
