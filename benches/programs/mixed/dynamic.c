/* Dynamic programming: edit distance, a knapsack, shortest paths between all pairs, and counting partitions. */
#include "input.h"

static int smaller(int a, int b) { return a < b ? a : b; }

static int edit_distance(const unsigned char *a, const unsigned char *b, int n) {
    int *row = malloc((n + 1) * sizeof *row);
    for (int j = 0; j <= n; j++) row[j] = j;
    for (int i = 1; i <= n; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= n; j++) {
            int above = row[j];
            row[j] = smaller(smaller(above, row[j - 1]) + 1, diagonal + (a[i - 1] != b[j - 1]));
            diagonal = above;
        }
    }
    return row[n];
}

static long knapsack(int items, int capacity) {
    long *best = calloc(capacity + 1, sizeof *best);
    for (int i = 0; i < items; i++) {
        int weight = 1 + random_below(300), value = random_below(1000);
        for (int room = capacity; room >= weight; room--)
            if (best[room - weight] + value > best[room]) best[room] = best[room - weight] + value;
    }
    return best[capacity];
}

static long all_pairs(int n) {
    int **distance = malloc(n * sizeof *distance);
    for (int i = 0; i < n; i++) {
        distance[i] = malloc(n * sizeof **distance);
        for (int j = 0; j < n; j++) distance[i][j] = i == j ? 0 : 1 + random_below(1000);
    }
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) distance[i][j] = smaller(distance[i][j], distance[i][k] + distance[k][j]);
    long sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) sum += distance[i][j];
    return sum;
}

static int partitions(int n) {
    int *ways = calloc(n + 1, sizeof *ways);
    ways[0] = 1;
    for (int part = 1; part <= n; part++)
        for (int total = part; total <= n; total++) ways[total] = (ways[total] + ways[total - part]) % 1000000007;
    return ways[n];
}

int main(void) {
    unsigned char *a = random_prose(8000), *b = random_prose(8000);
    printf("%d\n", edit_distance(a, b, 8000));
    printf("%ld\n", knapsack(3000, 40000));
    printf("%ld\n", all_pairs(500));
    printf("%d\n", partitions(12000));
}
