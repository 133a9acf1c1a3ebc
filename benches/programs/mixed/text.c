/* Text: a suffix array by doubling and radix sort, Knuth-Morris-Pratt search, a trie, and counting words. */
#include "input.h"
#include <ctype.h>

enum { SIZE = 400000 };

static void sort_by_rank(const int *from, int *to, const int *rank, int offset, int classes) {
    int *counts = calloc(classes + 1, sizeof *counts);
    for (int i = 0; i < SIZE; i++) counts[rank[(from[i] + offset) % SIZE] + 1]++;
    for (int i = 1; i < classes; i++) counts[i] += counts[i - 1];
    for (int i = 0; i < SIZE; i++) to[counts[rank[(from[i] + offset) % SIZE]]++] = from[i];
    free(counts);
}

static long runs_after_sorting(const unsigned char *text) {
    static int order[SIZE], other[SIZE], rank[SIZE];
    for (int i = 0; i < SIZE; i++) order[i] = i, rank[i] = text[i];
    for (int length = 1, classes = 256; classes < SIZE; length *= 2) {
        sort_by_rank(order, other, rank, length, classes);
        sort_by_rank(other, order, rank, 0, classes);
        classes = 0;
        for (int i = 0; i < SIZE; i++) {
            int a = order[i], b = order[i ? i - 1 : 0];
            classes += !i || rank[a] != rank[b] || rank[(a + length) % SIZE] != rank[(b + length) % SIZE];
            other[a] = classes - 1;
        }
        memcpy(rank, other, sizeof rank);
    }
    long runs = 0;
    for (int i = 1; i < SIZE; i++) runs += text[(order[i] + SIZE - 1) % SIZE] != text[(order[i - 1] + SIZE - 1) % SIZE];
    return runs;
}

static int occurrences(const unsigned char *text, const unsigned char *word, int length) {
    int border[17] = {-1}, count = 0;
    for (int i = 0, k = -1; i < length; border[++i] = ++k)
        while (k >= 0 && word[k] != word[i]) k = border[k];
    for (int i = 0, k = 0; i < SIZE; i++) {
        while (k >= 0 && word[k] != text[i]) k = border[k];
        if (++k == length) count++, k = border[k];
    }
    return count;
}

static int distinct_words(const unsigned char *text) {
    static struct {
        int children[26], count;
    } nodes[20000];
    memset(nodes, 0, sizeof nodes);
    int used = 1, distinct = 0;
    for (int i = 0, node = 0; i < SIZE; i++) {
        if (isalpha(text[i])) {
            int *child = &nodes[node].children[tolower(text[i]) - 'a'];
            node = *child ? *child : (*child = used++);
        } else {
            distinct += nodes[node].count++ == 0;
            node = 0;
        }
    }
    return distinct;
}

int main(void) {
    for (int round = 0; round < 5; round++) {
        unsigned char *text = random_prose(SIZE);
        long found = 0, distinct = 0;
        for (int i = 0; i < 30; i++) found += occurrences(text, text + 100 * i, 3 + i % 6);
        for (int i = 0; i < 12; i++) distinct += distinct_words(text);
        printf("%ld %ld %ld\n", runs_after_sorting(text), found, distinct);
        free(text);
    }
}
