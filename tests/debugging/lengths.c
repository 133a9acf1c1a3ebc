void stop(void) {}

void fill(int n) {
    static int calls;
    const volatile int one = 1;
    int row[n], grid[n][n];
    calls++;
    for (int i = 0; i < n; i++) {
        row[i] = i;
        grid[i][0] = 10 + i;
        grid[0][i] = 7;
    }
    stop();
}

int main(void) { fill(3); }
