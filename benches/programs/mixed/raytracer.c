/* A ray tracer that passes small structs of doubles by value. */
#include "input.h"
#include <math.h>

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    Vector centre, colour;
    double radius, shine;
} Sphere;

enum { SPHERES = 24, SIDE = 1200 };
static Sphere scene[SPHERES];

static Vector add(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vector subtract(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vector scale(Vector a, double k) { return (Vector){a.x * k, a.y * k, a.z * k}; }
static double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vector unit(Vector a) { return scale(a, 1 / sqrt(dot(a, a))); }

static int nearest(Vector origin, Vector direction, double *distance) {
    int found = -1;
    *distance = 1e30;
    for (int i = 0; i < SPHERES; i++) {
        Vector to = subtract(scene[i].centre, origin);
        double along = dot(to, direction), inside = along * along - dot(to, to) + scene[i].radius * scene[i].radius;
        if (inside < 0) continue;
        double t = along - sqrt(inside);
        if (t > 1e-6 && t < *distance) *distance = t, found = i;
    }
    return found;
}

static Vector trace(Vector origin, Vector direction, int bounces) {
    double distance;
    int hit = nearest(origin, direction, &distance);
    if (hit < 0) return scale((Vector){0.4, 0.6, 0.9}, 0.5 + direction.y / 2);
    Vector point = add(origin, scale(direction, distance)), normal = unit(subtract(point, scene[hit].centre));
    Vector to_light = unit(subtract((Vector){10, 20, -5}, point));
    double light = nearest(point, to_light, &distance) < 0 ? fmax(dot(normal, to_light), 0) : 0;
    Vector colour = scale(scene[hit].colour, 0.1 + light);
    if (bounces == 0) return colour;
    return add(colour, scale(trace(point, subtract(direction, scale(normal, 2 * dot(direction, normal))), bounces - 1),
                             scene[hit].shine));
}

static double between(double low, double high) { return low + (high - low) * random_below(1000) / 1000; }

int main(void) {
    for (Sphere *s = scene; s < scene + SPHERES; s++) {
        s->centre.x = between(-6, 6), s->centre.y = between(-6, 6), s->centre.z = between(8, 16);
        s->colour = (Vector){0.8, between(0, 1), 0.3};
        s->radius = between(0.8, 2), s->shine = between(0, 0.8);
    }
    long sum = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            Vector colour =
                trace((Vector){0, 0, 0}, unit((Vector){(double)x / SIDE - 0.5, 0.5 - (double)y / SIDE, 1}), 4);
            sum += (int)(colour.x * 255) + (int)(colour.y * 255) + (int)(colour.z * 255);
        }
    }
    printf("%ld\n", sum);
}
