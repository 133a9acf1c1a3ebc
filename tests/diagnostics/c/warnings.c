enum colour { RED, GREEN };
_Noreturn void stop(void);

int sign(int n) {
    if (n > 0) return 1;
    if (n < 0) return -1;
}

int covered(enum colour colour) {
    switch (colour) {
    case RED: return 1;
    case GREEN: return 2;
    }
}

int stops(int n) {
    while (1) if (n++) stop();
}

char *dangling(int values[4]) {
    char local[4];
    local[5] = sizeof values;
    return local;
}

old(a) { return a; }

int main(int count, char **words) {
    int a = 1, b = 2;
    if (a = b) a == 3;
    while ((a = b)) stop;
    if (0 < a < 10 || words[0] == "x");
    {
        b = a / 0 + (a << 32);
    }
}
