/* Triangulates random points in two, three and four dimensions. */
#include "libqhull_r.h"
#include "samples.h"

int main(void) {
    static coordT points[60000];
    for (int i = 0; i < 60000; i++) points[i] = next() / 4294967296.0;
    for (int dimensions = 2, count = 30000; dimensions <= 4; dimensions++, count /= 5) {
        qhT qh;
        char options[] = "qhull d Qt Qbb";
        qh_zero(&qh, stderr);
        if (qh_new_qhull(&qh, dimensions, count, points, False, options, NULL, stderr)) return 1;
        printf("%d facets\n", qh.num_facets);
        qh_freeqhull(&qh, qh_ALL);
    }
}
