// run: $CC -Wall --message-format short -c $SRC 2>&1 | cut -d: -f2,4-
enum { LIMBS = 4 };
long limbs[LIMBS];

long sum(int n) {
    if (LIMBS == 8) return limbs[7];
    else if (n) return limbs[6];
    if (LIMBS == 4) n++;
    else if (n) return limbs[5];
    return limbs[9];
}
