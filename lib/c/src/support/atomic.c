/* Atomic operations on objects that no instruction can change at once, under the names of gcc's libatomic. A lock
 * chosen by the object's address guards each. Every memory order is taken for the strongest. */
#include "../internal.h"
#include <fenv.h>
#include <string.h>

static int *lock_for(const void *object) {
    static struct { _Alignas(64) int lock; } locks[64];
    return &locks[(uintptr_t)object / 16 % COUNT_OF(locks)].lock;
}

/* The compiler takes these names for its builtins. */
void load(size_t, const void *, void *) __asm__("__atomic_load");
void store(size_t, void *, const void *) __asm__("__atomic_store");
void exchange(size_t, void *, const void *, void *) __asm__("__atomic_exchange");
bool compare_exchange(size_t, void *, void *, const void *) __asm__("__atomic_compare_exchange");
bool is_lock_free(size_t, const void *) __asm__("__atomic_is_lock_free");
void raise_exceptions(int) __asm__("__atomic_feraiseexcept");

void load(size_t size, const void *object, void *result) {
    HOLD(lock_for(object));
    memcpy(result, object, size);
}

void store(size_t size, void *object, const void *value) {
    HOLD(lock_for(object));
    memcpy(object, value, size);
}

void exchange(size_t size, void *object, const void *value, void *old) {
    HOLD(lock_for(object));
    /* `old` may be `value`. */
    for (size_t i = 0; i < size; i++) {
        char byte = ((const char *)value)[i];
        ((char *)old)[i] = ((char *)object)[i];
        ((char *)object)[i] = byte;
    }
}

bool compare_exchange(size_t size, void *object, void *expected, const void *value) {
    HOLD(lock_for(object));
    if (memcmp(object, expected, size) != 0) return memcpy(expected, object, size), false;
    return memcpy(object, value, size), true;
}

bool is_lock_free(size_t size, const void *object) {
    return size && size <= 8 && !(size & (size - 1)) && (uintptr_t)object % size == 0;
}
void raise_exceptions(int exceptions) { feraiseexcept(exceptions & FE_ALL_EXCEPT); }

/* Gives the `old` or the `new` value. */
#define DEFINE_16(name, change, result) \
    uint128 name##_16(uint128 *, uint128) __asm__("__atomic_" #name "_16"); \
    uint128 name##_16(uint128 *object, uint128 operand) { \
        HOLD(lock_for(object)); \
        uint128 old = *object, new = change; \
        return (void)operand, (void)old, *object = new, result; \
    }
#define DEFINE_BOTH_16(name, change) DEFINE_16(fetch_##name, change, old) DEFINE_16(name##_fetch, change, new)

DEFINE_16(store, operand, old)
DEFINE_16(exchange, operand, old)
DEFINE_BOTH_16(add, old + operand)
DEFINE_BOTH_16(sub, old - operand)
DEFINE_BOTH_16(and, old &operand)
DEFINE_BOTH_16(or, old | operand)
DEFINE_BOTH_16(xor, old ^ operand)
DEFINE_BOTH_16(nand, ~(old &operand))

uint128 load_16(const uint128 *) __asm__("__atomic_load_16");
bool compare_exchange_16(uint128 *, uint128 *, uint128) __asm__("__atomic_compare_exchange_16");

uint128 load_16(const uint128 *object) {
    HOLD(lock_for(object));
    return *object;
}

bool compare_exchange_16(uint128 *object, uint128 *expected, uint128 value) {
    return compare_exchange(sizeof value, object, expected, &value);
}
