/* Everyday loops over arrays and strings, one habit to a case. */
#include "../cases.h"

enum { N = 4000 };
static int numbers[N], other[N];
static char text[N + 1];

static void shuffle(void) {
    for (int i = 0; i < N; i++) numbers[i] = next() % 10000, text[i] = "abcdefg HIJ,0123"[next() % 16];
}

#define CASE(name, ...) \
    static uint64_t name(long rounds) { \
        uint64_t sum = 0; \
        for (shuffle(); rounds--; numbers[rounds % N] ^= 1, text[rounds % N] ^= 1) sum += __VA_ARGS__; \
        return sum; \
    }

static void swap(int *a, int *b) {
    int kept = *a;
    *a = *b, *b = kept;
}

static int bubble_sort(int a[], int n) {
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < n - i - 1; j++)
            if (a[j] > a[j + 1]) swap(&a[j], &a[j + 1]);
    return a[n / 2];
}

static int insertion_sort(int a[], int n) {
    for (int i = 1; i < n; i++) {
        int key = a[i], j = i - 1;
        for (; j >= 0 && a[j] > key; j--) a[j + 1] = a[j];
        a[j + 1] = key;
    }
    return a[n / 2];
}

static int selection_sort(int a[], int n) {
    for (int i = 0; i < n - 1; i++) {
        int least = i;
        for (int j = i + 1; j < n; j++)
            if (a[j] < a[least]) least = j;
        swap(&a[i], &a[least]);
    }
    return a[n / 2];
}

static int merge_sort(int a[], int low, int high) {
    if (low >= high) return 0;
    int middle = low + (high - low) / 2, inversions = merge_sort(a, low, middle) + merge_sort(a, middle + 1, high);
    int i = low, j = middle + 1, k = low;
    while (i <= middle && j <= high) {
        if (a[i] <= a[j])
            other[k++] = a[i++];
        else
            other[k++] = a[j++], inversions += middle - i + 1;
    }
    while (i <= middle) other[k++] = a[i++];
    while (j <= high) other[k++] = a[j++];
    for (i = low; i <= high; i++) a[i] = other[i];
    return inversions;
}

static int binary_searches(void) {
    int found = 0;
    for (int i = 0; i < N; i++) other[i] = 3 * i;
    for (int i = 0; i < N; i++) {
        for (int low = 0, high = N - 1; low <= high;) {
            int middle = (low + high) / 2;
            if (other[middle] == numbers[i]) {
                found++;
                break;
            }
            if (other[middle] < numbers[i])
                low = middle + 1;
            else
                high = middle - 1;
        }
    }
    return found;
}

static int insert_and_delete(int *a, int n, int at) {
    int last = a[n - 1];
    for (int i = n - 1; i > at; i--) a[i] = a[i - 1];
    a[at] = last;
    for (int i = at / 2; i < n - 1; i++) a[i] = a[i + 1];
    return a[at];
}

static int reverse(int *a, int n) {
    for (int i = 0, j = n - 1; i < j; i++, j--) swap(a + i, a + j);
    return a[7];
}

static int best_run(const int *a, int n) {
    int best = 0, current = 0;
    for (int i = 0; i < n; i++) {
        current += a[i] - 5100;
        if (current < 0) current = 0;
        if (current > best) best = current;
    }
    return best;
}

static int keep_even(const int *from, int *to, int n) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (from[i] % 2 == 0) to[count++] = from[i];
    return count + to[count / 2];
}

static long differences(const int *a, unsigned n) {
    long sum = 0;
    for (unsigned i = 1; i < n; i++) sum += abs(a[i] - a[i - 1]);
    return sum;
}

static int transpose(int n, int m[n][n]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) swap(&m[i][j], &m[j][i]);
    return m[1][2];
}

static int count_vowels(const char *s) {
    int count = 0;
    for (size_t i = 0; i < strlen(s); i++)
        count += s[i] == 'a' || s[i] == 'e' || s[i] == 'i' || s[i] == 'o' || s[i] == 'u';
    return count;
}

static int rotate_letters(char *s) {
    for (char *p = s; *p; p++) {
        if (*p >= 'a' && *p <= 'z')
            *p = (*p - 'a' + 13) % 26 + 'a';
        else if (*p >= 'A' && *p <= 'Z')
            *p = (*p - 'A' + 13) % 26 + 'A';
    }
    return s[9];
}

static int copy_by_hand(const char *from) {
    static char copy[N + 1];
    int length = 0;
    while (from[length] != '\0') length++;
    for (int i = 0; i <= length; i++) copy[i] = from[i];
    return length + copy[length / 3];
}

static int base64(const unsigned char *from, int n) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *to = (char *)other;
    for (int i = 0; i + 2 < n; i += 3) {
        uint32_t group = from[i] << 16 | from[i + 1] << 8 | from[i + 2];
        for (int j = 3; j >= 0; j--) *to++ = digits[group >> 6 * j & 63];
    }
    return to[-n];
}

static uint32_t hash_words(const unsigned char *p, int n) {
    uint32_t hash = 5381;
    for (int i = 0; i + 4 <= n; i += 4)
        hash += (p[i] | p[i + 1] << 8 | p[i + 2] << 16 | (uint32_t)p[i + 3] << 24) * 31 >> 3;
    return hash;
}

CASE(bubble, (shuffle(), bubble_sort(numbers, N)))
CASE(insertion, (shuffle(), insertion_sort(numbers, N)))
CASE(selection, (shuffle(), selection_sort(numbers, N)))
CASE(merge, (shuffle(), merge_sort(numbers, 0, N - 1)))
CASE(search, (shuffle(), binary_searches()))
CASE(shift, insert_and_delete(numbers, N, rounds % N))
CASE(reversal, reverse(numbers, N - rounds % 3))
CASE(runs, best_run(numbers, N))
CASE(filter, keep_even(numbers, other, N))
CASE(absolute, differences(numbers, N - rounds % 3))
CASE(transposal, transpose(60 + rounds % 3, (void *)numbers))
CASE(vowels, count_vowels(text))
CASE(cipher, rotate_letters(text))
CASE(copy, copy_by_hand(text))
CASE(encode, base64((unsigned char *)text, N))
CASE(words, hash_words((unsigned char *)text, N))

CASES({"bubble sort", bubble, 4}, {"insertion sort", insertion, 50}, {"selection sort", selection, 15},
      {"merge sort", merge, 300}, {"binary search", search, 400}, {"insert, delete", shift, 100000},
      {"reverse", reversal, 80000}, {"best run", runs, 25000}, {"filter", filter, 30000},
      {"differences", absolute, 40000}, {"transpose", transposal, 60000}, {"vowels", vowels, 20000},
      {"rot13", cipher, 15000}, {"copy by hand", copy, 100000}, {"base64", encode, 30000},
      {"bytes to words", words, 150000})
