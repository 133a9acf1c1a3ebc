#define SQUARE(x) ((x) * factor)
#define AREA(r) (3 * SQUARE(r))

int main(void) {
    return AREA(2);
}
