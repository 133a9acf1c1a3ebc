// options: -Wall
static int forgotten(void) { return 1; }

int main(int count, char **words) {
    int unused, excused __attribute__((unused));
    count + 1;
spare:
    return count & 1 == 0;
}
