/* Hashing passwords: Kamp's scheme with MD5 ($1$), and Drepper's with SHA-256 ($5$) and SHA-512 ($6$). */
#include "../internal.h"
#include <crypt.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum scheme { MD5 = '1', SHA_256 = '5', SHA_512 = '6' };
enum { LONGEST_KEY = 512, LONGEST_DIGEST = 64 };

/* The three hashes (RFC 1321, FIPS 180-4) share their padding, and the two SHAs all but the width of a word. */
struct hash {
    enum scheme scheme;
    uint64_t state[8], size;
    unsigned char block[128];
};

static int word_size(enum scheme scheme) { return scheme == SHA_512 ? 8 : 4; }
static int digest_size(enum scheme scheme) { return scheme == MD5 ? 16 : 8 * word_size(scheme); }

static uint32_t md5_constants[64];
static uint64_t sha_start[8], sha_constants[80];

/* Whether root^power <= prime, for a root with 64 bits after its point. */
static bool is_at_most_root(uint128 root, int power, unsigned prime) {
    uint32_t product[9] = {1};
    for (int round = 0; round < power; round++) {
        uint32_t next[12] = {0};
        for (int i = 0; i < 9; i++) {
            uint128 sum = root * product[i];
            for (int j = i; j < 12; j++, sum >>= 32) next[j] = (uint32_t)(sum += next[j]);
        }
        memcpy(product, next, sizeof product);
    }
    return product[2 * power] < prime;
}

static uint64_t fraction_of_root(int power, unsigned prime) {
    uint128 root = 0;
    for (int bit = 67; bit >= 0; bit--)
        if (is_at_most_root(root | (uint128)1 << bit, power, prime)) root |= (uint128)1 << bit;
    return (uint64_t)root;
}

/* MD5's come from sines, and SHA's from the square and cube roots of the first primes. */
static void compute_constants(void) {
    for (int i = 0; i < 64; i++) md5_constants[i] = (uint32_t)(fabs(sin(i + 1)) * 0x1p32);
    for (unsigned count = 0, number = 2; count < COUNT_OF(sha_constants); number++) {
        unsigned divisor = 2;
        while (number % divisor) divisor++;
        if (divisor < number) continue;
        if (count < COUNT_OF(sha_start)) sha_start[count] = fraction_of_root(2, number);
        sha_constants[count++] = fraction_of_root(3, number);
    }
}

static void compress_md5(struct hash *hash) {
    static const unsigned char shifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t words[16], a = hash->state[0], b = hash->state[1], c = hash->state[2], d = hash->state[3];
    memcpy(words, hash->block, sizeof words);
    for (int i = 0; i < 64; i++) {
        uint32_t mixed = i < 16 ? (b & c) | (~b & d) : i < 32 ? (d & b) | (~d & c) : i < 48 ? b ^ c ^ d : c ^ (b | ~d);
        int which = i < 16 ? i : i < 32 ? 5 * i + 1 : i < 48 ? 3 * i + 5 : 7 * i, shift = shifts[i / 16][i % 4];
        uint32_t sum = a + mixed + md5_constants[i] + words[which % 16];
        a = d, d = c, c = b, b += sum << shift | sum >> (32 - shift);
    }
    hash->state[0] += a, hash->state[1] += b, hash->state[2] += c, hash->state[3] += d;
}

/* Of a 32-bit word, only the low half counts. */
INLINE uint64_t rotate(uint64_t x, int count, int size) {
    return size == 8 ? x >> count | x << (64 - count) : (uint32_t)x >> count | x << (32 - count);
}

INLINE void compress_sha(struct hash *hash, int size) {
    static const unsigned char all_shifts[2][12] = {{7, 18, 3, 17, 19, 10, 2, 13, 22, 6, 11, 25},
                                                    {1, 8, 7, 19, 61, 6, 28, 34, 39, 14, 18, 41}};
    const unsigned char *by = all_shifts[size / 8];
    uint64_t w[80] = {0}, v[8], mask = ~0UL >> (64 - 8 * size);
    int rounds = size == 8 ? 80 : 64;
    for (int i = 0; i < 16 * size; i++) w[i / size] = w[i / size] << 8 | hash->block[i];
    for (int i = 16; i < rounds; i++) {
        uint64_t x = w[i - 15], y = w[i - 2];
        w[i] = (w[i - 16] + (rotate(x, by[0], size) ^ rotate(x, by[1], size) ^ x >> by[2]) + w[i - 7] +
                (rotate(y, by[3], size) ^ rotate(y, by[4], size) ^ y >> by[5])) &
               mask;
    }
    memcpy(v, hash->state, sizeof v);
    for (int i = 0; i < rounds; i++) {
        uint64_t first = v[7] + (rotate(v[4], by[9], size) ^ rotate(v[4], by[10], size) ^ rotate(v[4], by[11], size)) +
                         ((v[4] & v[5]) ^ (~v[4] & v[6])) + (sha_constants[i] >> (64 - 8 * size)) + w[i];
        uint64_t second = (rotate(v[0], by[6], size) ^ rotate(v[0], by[7], size) ^ rotate(v[0], by[8], size)) +
                          ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
        for (int j = 7; j > 0; j--) v[j] = v[j - 1];
        v[4] += first;
        v[0] = first + second;
    }
    for (int i = 0; i < 8; i++) hash->state[i] += v[i];
}

static struct hash begin(enum scheme scheme) {
    struct hash hash = {.scheme = scheme, .state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}};
    for (int i = 0; scheme != MD5 && i < 8; i++) hash.state[i] = sha_start[i] >> (64 - 8 * word_size(scheme));
    return hash;
}

static void feed(struct hash *hash, const void *bytes, size_t count) {
    size_t last = 16 * word_size(hash->scheme) - 1;
    for (const unsigned char *p = bytes; count--;) {
        hash->block[hash->size & last] = *p++;
        if (++hash->size & last) continue;
        if (hash->scheme == MD5)
            compress_md5(hash);
        else if (hash->scheme == SHA_256)
            compress_sha(hash, 4);
        else
            compress_sha(hash, 8);
    }
}

static void end(struct hash *hash, unsigned char *digest) {
    int size = word_size(hash->scheme);
    uint64_t bits = hash->scheme == MD5 ? hash->size * 8 : __builtin_bswap64(hash->size * 8);
    feed(hash, "\x80", 1);
    while (hash->size % (16 * size) != 14U * size) feed(hash, "", 1);
    feed(hash, (char[8]){0}, 2 * size - sizeof bits);
    feed(hash, &bits, sizeof bits);
    for (int i = 0; i < digest_size(hash->scheme); i++)
        digest[i] = hash->state[i / size] >> 8 * (hash->scheme == MD5 ? i % size : size - 1 - i % size);
}

struct text {
    unsigned char bytes[LONGEST_KEY];
    size_t size;
};

static void feed_text(struct hash *hash, const struct text *text) { feed(hash, text->bytes, text->size); }

/* Replaces a text by as many bytes of the digest of `count` copies of it. */
static void disguise(enum scheme scheme, struct text *text, size_t count) {
    unsigned char digest[LONGEST_DIGEST];
    struct hash hash = begin(scheme);
    while (count--) feed_text(&hash, text);
    end(&hash, digest);
    for (size_t i = 0; i < text->size; i++) text->bytes[i] = digest[i % digest_size(scheme)];
}

static void stretch(enum scheme scheme, struct text *key, struct text *salt, unsigned long rounds,
                    struct text *digest) {
    digest->size = digest_size(scheme);
    struct hash hash = begin(scheme);
    feed_text(&hash, key), feed_text(&hash, salt), feed_text(&hash, key);
    end(&hash, digest->bytes);

    hash = begin(scheme);
    feed_text(&hash, key), feed(&hash, "$1$", scheme == MD5 ? 3 : 0), feed_text(&hash, salt);
    for (size_t i = 0; i < key->size; i++) feed(&hash, &digest->bytes[i % digest->size], 1);
    for (size_t bits = key->size; bits; bits >>= 1) {
        if (scheme == MD5)
            feed(&hash, bits & 1 ? (const unsigned char *)"" : key->bytes, 1);
        else
            feed_text(&hash, bits & 1 ? digest : key);
    }
    end(&hash, digest->bytes);

    if (scheme != MD5) disguise(scheme, key, key->size), disguise(scheme, salt, 16 + digest->bytes[0]);
    for (unsigned long i = 0; i < rounds; i++) {
        hash = begin(scheme);
        feed_text(&hash, i % 2 ? key : digest);
        if (i % 3) feed_text(&hash, salt);
        if (i % 7) feed_text(&hash, key);
        feed_text(&hash, i % 2 ? digest : key);
        end(&hash, digest->bytes);
    }
}

static char *put_bits(char *to, unsigned bits, int count) {
    for (; count--; bits >>= 6) *to++ = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"[bits % 64];
    *to = 0;
    return to;
}

/* Each group of four characters has a byte from each third of the digest, in an order that each scheme has for itself.
 */
static void put_digest(char *to, enum scheme scheme, const unsigned char *bytes) {
    int groups = digest_size(scheme) / 3;
    for (int i = 0; i < groups; i++) {
        unsigned bits = 0;
        for (int j = 0; j < 3; j++) {
            int third = scheme == SHA_512 ? (j + i) % 3 : (j + 2 * i) % 3;
            bits = bits << 8 | bytes[scheme != MD5 ? i + third * groups : i + 6 * j == 16 ? 5 : i + 6 * j];
        }
        to = put_bits(to, bits, 4);
    }
    put_bits(to,
             scheme == MD5       ? bytes[11]
             : scheme == SHA_256 ? bytes[31] << 8 | bytes[30]
                                 : bytes[63],
             scheme == SHA_256 ? 3 : 2);
}

/* setting: $scheme$ [rounds=N$] salt [$ anything] */
static char *hash_password(const char *password, const char *setting, char *result) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    enum scheme scheme = *setting == '$' ? setting[1] : 0;
    if ((scheme != MD5 && scheme != SHA_256 && scheme != SHA_512) || setting[2] != '$') return fail_null(EINVAL);
    char *p = (char *)setting + 3;
    unsigned long rounds = scheme == MD5 ? 1000 : 5000;
    if (scheme != MD5 && strncmp(p, "rounds=", 7) == 0) {
        if (p[7] < '1' || p[7] > '9') return fail_null(EINVAL);
        rounds = strtoul(p + 7, &p, 10);
        if (*p++ != '$' || rounds < 1000 || rounds > 999999999) return fail_null(EINVAL);
    }
    struct text key = {.size = strlen(password)}, salt = {.size = MIN(strcspn(p, "$:\n"), scheme == MD5 ? 8 : 16)},
                digest;
    if (key.size >= LONGEST_KEY) return fail_null(ERANGE);
    memcpy(key.bytes, password, key.size);
    memcpy(salt.bytes, p, salt.size);
    pthread_once(&once, compute_constants);
    stretch(scheme, &key, &salt, rounds, &digest);
    explicit_bzero(&key, sizeof key);
    size_t length = p + salt.size - setting;
    put_digest(stpcpy((char *)memmove(result, setting, length) + length, "$"), scheme, digest.bytes);
    return result;
}

char *crypt(const char *password, const char *setting) {
    static char result[128];
    return hash_password(password, setting, result);
}

char *crypt_r(const char *password, const char *setting, struct crypt_data *data) {
    return hash_password(password, setting, data->output);
}
