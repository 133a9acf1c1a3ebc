#include <stdatomic.h>
#include <stdio.h>
struct pair { short a, b; };
struct odd { char c[3]; };
struct big { long a, b, c; };
static _Atomic struct pair pair = {1, 2};
static _Atomic struct odd odd;
static _Atomic struct big big;
static _Atomic __int128 wide;
static _Atomic long double real;
static long total(struct big b) { return b.a + b.b + b.c; }
int main(void) {
    printf("%d %d %d\n", (int)_Alignof(_Atomic struct pair), atomic_is_lock_free(&pair), atomic_is_lock_free(&big));
    struct pair p = {1, 3}, q = {7, 8};
    int first = atomic_compare_exchange_strong(&pair, &p, q), second = atomic_compare_exchange_strong(&pair, &p, q);
    q = atomic_exchange(&pair, p);
    p = pair;
    printf("%d %d %d %d\n", first, second, q.b, p.b);
    odd = (struct odd){{1, 2, 3}};
    struct odd o = atomic_load(&odd);
    struct big b = {1, 2, 3}, c = {0};
    atomic_store_explicit(&big, b, memory_order_release);
    first = atomic_compare_exchange_strong(&big, &c, ((struct big){4, 5, 6}));
    second = atomic_compare_exchange_strong(&big, &c, ((struct big){4, 5, 6}));
    printf("%d %d %d %ld %ld\n", o.c[2], first, second, total(c), total(big));
    wide = -1ul;
    wide++;
    real = 1.5;
    real *= 3;
    printf("%d %Lg\n", (int)(wide >> 64), (long double)real);
    _Atomic unsigned char byte = 250;
    long numbers[4], *_Atomic pointer = numbers;
    int sum = byte += 10, old = atomic_fetch_sub_explicit(&byte, 5, memory_order_relaxed);
    pointer += 3;
    pointer--;
    printf("%d %d %d %d\n", sum, old, byte, (int)(pointer - numbers));
}
