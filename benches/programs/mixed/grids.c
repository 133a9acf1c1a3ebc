/* Simulations on grids: the game of life, the spread of heat, and a blur of an image. */
#include "input.h"

enum { SIDE = 256 };

static int life(int generations) {
    static unsigned char cells[2][SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) cells[0][y][x] = random_below(3) == 0;
    int alive = 0;
    for (int g = 0; g < generations; g++) {
        alive = 0;
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                int neighbours = 0;
                for (int dy = -1; dy <= 1; dy++)
                    for (int dx = -1; dx <= 1; dx++)
                        if (dx || dy) neighbours += cells[g % 2][(y + dy + SIDE) % SIDE][(x + dx + SIDE) % SIDE];
                alive += cells[(g + 1) % 2][y][x] = neighbours == 3 || (neighbours == 2 && cells[g % 2][y][x]);
            }
        }
    }
    return alive;
}

static double heat(int width, int height, int steps) {
    float *now = calloc(width * height, sizeof *now), *next = calloc(width * height, sizeof *next);
    for (int i = 0; i < width * height; i++) now[i] = next[i] = 1 + random_below(100);
    while (steps--) {
        for (int y = 1; y < height - 1; y++) {
            for (int x = 1; x < width - 1; x++) {
                int i = y * width + x;
                next[i] = now[i] + 0.2f * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * now[i]);
            }
        }
        float *old = now;
        now = next, next = old;
    }
    return now[height / 2 * width + 3];
}

static long sharpen(int width, int height, int rounds) {
    static const int kernel[3][3] = {{-1, -2, -1}, {-2, 28, -2}, {-1, -2, -1}};
    unsigned char *image = random_prose(width * height), *result = calloc(width, height);
    long histogram[256] = {0};
    while (rounds--) {
        for (int y = 1; y < height - 1; y++) {
            for (int x = 1; x < width - 1; x++) {
                int sum = rounds;
                for (int j = 0; j < 3; j++)
                    for (int i = 0; i < 3; i++) sum += kernel[j][i] * image[(y + j - 1) * width + x + i - 1];
                sum /= 16;
                result[y * width + x] = sum < 0 ? 0 : sum > 255 ? 255 : sum;
            }
        }
        for (int i = 0; i < width * height; i++) histogram[result[i]]++;
    }
    return histogram[0] + 3 * histogram[120];
}

int main(void) {
    printf("%d\n", life(200));
    printf("%.3f\n", heat(300, 200, 2500));
    printf("%ld\n", sharpen(640, 480, 60));
}
