/* Backtracking: sudoku, alpha-beta search of four in a row, and flipping pancakes. */
#include "input.h"
#include <stdbool.h>

static long nodes;

static bool is_allowed(int grid[9][9], int row, int column, int digit) {
    for (int i = 0; i < 9; i++)
        if (grid[row][i] == digit || grid[i][column] == digit ||
            grid[row / 3 * 3 + i / 3][column / 3 * 3 + i % 3] == digit)
            return false;
    return true;
}

static int count_solutions(int grid[9][9], int cell, int wanted) {
    if (cell == 81) return 1;
    int row = cell / 9, column = cell % 9, found = 0;
    if (grid[row][column]) return count_solutions(grid, cell + 1, wanted);
    for (int digit = 1; digit <= 9 && found < wanted; digit++) {
        if (!is_allowed(grid, row, column, digit)) continue;
        nodes++;
        grid[row][column] = digit;
        found += count_solutions(grid, cell + 1, wanted - found);
        grid[row][column] = 0;
    }
    return found;
}

/* Each column of the board takes seven bits. */
static bool has_four(uint64_t stones) {
    static const int directions[] = {1, 6, 7, 8};
    for (int i = 0; i < 4; i++) {
        uint64_t pairs = stones & stones >> directions[i];
        if (pairs & pairs >> 2 * directions[i]) return true;
    }
    return false;
}

static int search(uint64_t mine, uint64_t all, int depth, int alpha, int beta) {
    nodes++;
    if (has_four(all ^ mine)) return -1000 - depth;
    if (depth == 0) return (int)((mine * 0x9e3779b97f4a7c15 ^ all) >> 58) - 32;
    for (int column = 0; column < 7 && alpha < beta; column++) {
        if (all >> (7 * column + 5) & 1) continue;
        int score = -search(all ^ mine, all | (all + (1UL << 7 * column)), depth - 1, -beta, -alpha);
        if (score > alpha) alpha = score;
    }
    return alpha;
}

static int most_flips(int *order, int fixed, int n) {
    if (fixed == n) {
        int stack[16], flips = 0;
        for (int i = 0; i < n; i++) stack[i] = order[i];
        for (; stack[0]; flips++) {
            for (int i = 0, j = stack[0]; i < j; i++, j--) {
                int kept = stack[i];
                stack[i] = stack[j], stack[j] = kept;
            }
        }
        return flips;
    }
    int most = 0;
    for (int i = fixed; i < n; i++) {
        int kept = order[i];
        order[i] = order[fixed], order[fixed] = kept;
        int flips = most_flips(order, fixed + 1, n);
        if (flips > most) most = flips;
        order[fixed] = order[i], order[i] = kept;
    }
    return most;
}

int main(void) {
    int grid[9][9] = {{5, 3, 0, 0, 7}, {6, 0, 0, 1, 9, 5}, {0, 9, 8}};
    int solutions = count_solutions(grid, 0, 30000);
    printf("%d %ld\n", solutions, nodes);
    int score = search(0, 0, 11, -9999, 9999);
    printf("%d %ld\n", score, nodes);
    printf("%d\n", most_flips((int[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, 0, 10));
}
