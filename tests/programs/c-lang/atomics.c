/* `_Atomic` objects, and GNU's two families of atomic functions. */
#include <stdatomic.h>
#include <stdio.h>

#define SHOW(expression) do { long result = (long)(expression); printf("%s = %ld, then %d\n", #expression, result, value); } while (0)

int main(void) {
    int value = 10, expected = 3, other = 77;
    SHOW(__atomic_fetch_add(&value, 5, __ATOMIC_RELAXED));
    SHOW(__atomic_sub_fetch(&value, 3, __ATOMIC_SEQ_CST));
    SHOW(__atomic_fetch_nand(&value, 6, __ATOMIC_SEQ_CST));
    SHOW(__atomic_exchange_n(&value, 8, __ATOMIC_SEQ_CST));
    SHOW(__atomic_compare_exchange_n(&value, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    SHOW(expected);
    SHOW(__atomic_compare_exchange(&value, &expected, &other, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    SHOW(__sync_or_and_fetch(&value, 256));
    SHOW(__sync_fetch_and_xor(&value, 1));
    SHOW(__sync_val_compare_and_swap(&value, 0, 1));
    SHOW(__sync_bool_compare_and_swap(&value, 332, 2));
    SHOW(__sync_lock_test_and_set(&value, 1));
    SHOW((__sync_lock_release(&value), __sync_synchronize(), __atomic_load_n(&value, __ATOMIC_ACQUIRE)));
    struct { short a, b; } pair = {1, 2}, replacement = {3, 4}, old;
    __atomic_exchange(&pair, &replacement, &old, __ATOMIC_SEQ_CST);
    int array[4], *pointer = array;
    __atomic_fetch_add(&pointer, 8, __ATOMIC_SEQ_CST);
    printf("%d %d %td\n", pair.b, old.b, pointer - array);

    _Atomic unsigned char small = 250;
    _Atomic(double) real = 1.5;
    int *_Atomic cursor = array;
    atomic_flag flag = ATOMIC_FLAG_INIT;
    small += 10, small *= 3, real *= 3, real++, cursor += 2, cursor++;
    int before = small--, was_clear = atomic_flag_test_and_set(&flag), was_set = atomic_flag_test_and_set(&flag);
    double guess = 5.5;
    int swapped = atomic_compare_exchange_strong(&real, &guess, -2.0);
    printf("%d %d %d %g %td %d %d\n", before, atomic_load(&small), swapped, real, cursor - array, was_clear, was_set);
}
