// run: $CC -w $SRC -o t && ./t
// ecvt, fcvt and gcvt at zero and with no digits; printf at the same corners.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int point, neg; char b[40], *s;
    s = fcvt(123.5, 0, &point, &neg); printf("%s %d %d\n", s, point, !!neg);
    s = ecvt(-0.0, 3, &point, &neg); printf("%s %d\n", s, !!neg);
    s = ecvt(9.996, 2, &point, &neg); printf("%.2s %d\n", s, point);
    s = fcvt(0.0042, 3, &point, &neg); printf("%s %d\n", s, point);
    puts(gcvt(1e-5, 4, b));
    printf("%.0f|%#.0f|%#.0e|%#g|%.0a|%+.0d|%#.0o|%#x|%05s|%'d\n", -0.0, 1.0, 0.0, 0.0, 1.5, 0, 0, 0, "a", 12345);
}
