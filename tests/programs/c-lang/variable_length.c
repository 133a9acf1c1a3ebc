/* Variable-length arrays: sizes fixed at the declaration, pointers to them, and memory given back by every way out. */
#include <stdio.h>

static int calls;
static int counted(int n) { return calls++, n; }

static long trace(int n, int m, int a[n][m], int (*b)[m + counted(0)]) {
    long sum = sizeof *a + sizeof *b;
    m = 100;
    for (int i = 0; i < n; i++) sum += a[i][i] * (*b++)[1];
    return sum;
}

static void declared(int, int[*][*]);
static void declared(int n, int a[static const n][n]) { printf("%td\n", &a[n] - a); }

static int old_style(n, a) int n; char a[][n]; { return a[1][0]; }

static char kept(int n) {
    char *pieces[2];
    for (int i = 0; i < 2; i++) (pieces[i] = __builtin_alloca(n))[4] = 'k' + i;
    return pieces[0][4];
}

int main(void) {
    int n = 3;
    typedef int row[counted(n + 1)];
    n = 5;
    row grid[n], *cursor = grid;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 4; j++) grid[i][j] = 10 * i + j;
    cursor += 2;
    printf("%zu %zu %d %d %td\n", sizeof(row), sizeof grid, (*cursor)[1], cursor[-1][3], cursor - grid);
    printf("%ld\n", trace(4, 4, grid, grid));
    printf("%zu %zu\n", sizeof(char[counted(7)][2]), sizeof(int (*)[n]));
    printf("%zu\n", sizeof grid[counted(0)]);
    printf("%d %d\n", ((int (*)[n])grid)[1][0], calls);
    typeof(grid) twin;
    printf("%zu %d\n", sizeof twin, old_style(2, "abcd"));
    declared(4, grid);
    long total = 0;
    for (int i = 0; i < 3000; i++) {
        volatile char large[20000 + i];
        large[i] = 1;
        if (i % 3 == 0) continue;
        for (;;) {
            volatile char inner[30000 + n];
            inner[0] = large[i];
            total += inner[0];
            break;
        }
    }
    int turns = 0;
again:;
    volatile char repeated[50000 + turns];
    repeated[turns] = 0;
    if (++turns < 1000) goto again;
    _Alignas(128) char aligned[n];
    printf("%ld %d %c %zu\n", total, (int)((size_t)aligned % 128), kept(n), ({ short inner[n]; sizeof inner; }));
}
