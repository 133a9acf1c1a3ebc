/* Drops balls and boxes into a bin. The motion is chaotic, so it prints only how many have stayed in. */
#include "chipmunk/chipmunk.h"
#include "samples.h"

enum { BODIES = 500 };

int main(void) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, -100));
    cpVect corners[] = {{-220, 900}, {-220, -20}, {220, -20}, {220, 900}};
    for (int i = 0; i < 3; i++) cpSpaceAddShape(space, cpSegmentShapeNew(cpSpaceGetStaticBody(space), corners[i], corners[i + 1], 20));
    cpBody *bodies[BODIES];
    for (int i = 0; i < BODIES; i++) {
        cpBody *body = bodies[i] = cpSpaceAddBody(space, cpBodyNew(1, 20));
        cpBodySetPosition(body, cpv(i % 25 * 15 - 180.0 + next() % 3, i / 25 * 15 + 20));
        cpShape *shape = i % 2 ? cpCircleShapeNew(body, 5, cpvzero) : cpBoxShapeNew(body, 10, 8, 0.5);
        cpShapeSetFriction(cpSpaceAddShape(space, shape), 0.6);
    }
    for (int step = 0; step < 700; step++) cpSpaceStep(space, 1.0 / 60);
    int inside = 0;
    for (int i = 0; i < BODIES; i++) inside += cpBBContainsVect(cpBBNew(-200, 0, 200, 250), cpBodyGetPosition(bodies[i]));
    printf("%d\n", inside);
}
