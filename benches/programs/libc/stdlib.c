/* malloc, qsort, rand and numbers from text. */
#include "../cases.h"

/* Replaces random blocks of a live set. */
static uint64_t churn(long live, long largest, long steps) {
    char **blocks = calloc(live, sizeof *blocks);
    uint64_t sum = 0;
    while (steps--) {
        char **block = &blocks[(uint64_t)next() * live >> 32];
        if (*block) sum += **block;
        free(*block);
        *block = malloc(1 + ((uint64_t)next() * largest >> 32));
        **block = (char)steps & 127;
    }
    return sum;
}

static uint64_t churn_small(long live) { return churn(live, 200, live > 10000 ? 2000000 : 10000000); }
static uint64_t churn_large(long largest) { return churn(500, largest, 2000000); }

static uint64_t lists(long length) {
    struct node {
        struct node *next;
        long value;
    } *head = NULL;
    uint64_t sum = 0;
    for (long round = 0; round < 10000000 / length; round++) {
        for (long i = 0; i < length; i++) {
            struct node *node = malloc(sizeof *node);
            *node = (struct node){head, i};
            head = node;
        }
        for (struct node *node; (node = head); free(node)) head = node->next, sum += node->value;
    }
    return sum;
}

static uint64_t grow(long count) {
    uint64_t sum = 0;
    for (long round = 0; round < 10000000 / count; round++) {
        int *numbers = NULL;
        for (long i = 0; i < count; i++) (numbers = realloc(numbers, (i + 1) * sizeof *numbers))[i] = (int)i;
        sum += numbers[count / 2];
        free(numbers);
    }
    return sum;
}

static int by_value(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}
static int by_text(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static uint64_t sort(long count, long words) {
    int *numbers = calloc(count, words * sizeof *numbers);
    uint64_t sum = 0;
    for (long round = 0; round < 1000000 / count; round++) {
        for (long i = 0; i < count; i++) numbers[i * words] = next() >> 1;
        qsort(numbers, count, words * sizeof *numbers, by_value);
        sum += numbers[count / 2 * words];
    }
    return sum;
}

static uint64_t sort_numbers(long count) { return sort(count, 1); }
static uint64_t sort_records(long size) { return sort(100000, size / 4); }

static uint64_t sort_strings(long count) {
    char **words = malloc(count * sizeof *words);
    for (long i = 0; i < count; i++) {
        words[i] = calloc(12, 1);
        for (int at = next() % 8 + 2; at >= 0; at--) words[i][at] = 'a' + next() % 26;
    }
    qsort(words, count, sizeof *words, by_text);
    return words[count / 3][1];
}

static uint64_t draw(long count) {
    uint64_t sum = 0;
    while (count--) sum += rand();
    return sum;
}

/* With 0 digits, integers. */
static uint64_t parse(long digits) {
    static char texts[1000][32];
    for (int i = 0; i < 1000; i++)
        sprintf(texts[i], "%.*g", digits ? (int)digits : 12, digits ? next() / 7e4 : next() >> i % 24);
    double sum = 0;
    for (int i = 0; i < 3000000; i++) sum += digits ? strtod(texts[i % 1000], NULL) : strtol(texts[i % 1000], NULL, 10);
    return (uint64_t)sum;
}

CASES({"malloc 1k live", churn_small, 1000}, {"malloc 1M live", churn_small, 1000000},
      {"malloc to 8k", churn_large, 8000}, {"malloc to 200k", churn_large, 200000}, {"malloc short list", lists, 100},
      {"malloc long list", lists, 1000000}, {"realloc 100", grow, 100}, {"realloc 1M", grow, 1000000},
      {"qsort 10 ints", sort_numbers, 10}, {"qsort 1M ints", sort_numbers, 1000000},
      {"qsort 24 bytes", sort_records, 24}, {"qsort 96 bytes", sort_records, 96},
      {"qsort strings", sort_strings, 500000}, {"rand", draw, 20000000}, {"strtol", parse, 0}, {"strtod 6", parse, 6},
      {"strtod 17", parse, 17})
