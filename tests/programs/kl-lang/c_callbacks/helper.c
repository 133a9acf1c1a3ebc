struct pair {
    signed char small;
    double large;
};

int counter = 100;
short table[3] = {1, 2, 3};

struct pair apply(struct pair (*change)(struct pair, int *), struct pair pair) {
    return change(change(pair, &counter), &counter);
}

void bump(void) { counter *= 2; }
