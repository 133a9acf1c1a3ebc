/* Hashes a password with the portable code. */
#include "argon2.h"
#include "samples.h"

int main(void) {
    uint8_t hash[32];
    if (argon2id_hash_raw(24, 1 << 14, 1, "password", 8, "some salt", 9, hash, sizeof hash)) return 1;
    report("argon2id", hash, sizeof hash);
}
