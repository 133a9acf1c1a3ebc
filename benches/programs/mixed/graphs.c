/* Dijkstra's shortest paths with a binary heap, a flood fill of a maze, and union-find. */
#include "input.h"

enum { NODES = 50000, DEGREE = 8, SIDE = 700 };

typedef struct {
    int to, weight;
} Edge;

typedef struct {
    long distance;
    int node;
} Entry;

static Edge edges[NODES][DEGREE];
static Entry heap[NODES * DEGREE];
static int heap_size;

static void push(Entry entry) {
    int i = heap_size++;
    for (; i > 0 && heap[(i - 1) / 2].distance > entry.distance; i = (i - 1) / 2) heap[i] = heap[(i - 1) / 2];
    heap[i] = entry;
}

static Entry pop(void) {
    Entry top = heap[0], last = heap[--heap_size];
    int i = 0;
    for (int child; (child = 2 * i + 1) < heap_size; i = child) {
        if (child + 1 < heap_size && heap[child + 1].distance < heap[child].distance) child++;
        if (heap[child].distance >= last.distance) break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return top;
}

static long shortest_paths(int source) {
    static long distance[NODES];
    for (int i = 0; i < NODES; i++) distance[i] = INT64_MAX;
    long total = distance[source] = 0;
    for (push((Entry){0, source}); heap_size;) {
        Entry entry = pop();
        if (entry.distance > distance[entry.node]) continue;
        total += entry.distance;
        for (int i = 0; i < DEGREE; i++) {
            Edge edge = edges[entry.node][i];
            if (entry.distance + edge.weight < distance[edge.to])
                push((Entry){distance[edge.to] = entry.distance + edge.weight, edge.to});
        }
    }
    return total;
}

static long flood(void) {
    static int steps[SIDE][SIDE], queue[SIDE * SIDE][2];
    static const int dx[] = {1, 0, -1, 0}, dy[] = {0, 1, 0, -1};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) steps[y][x] = random_below(4) ? 0 : -1;
    long total = 0;
    steps[queue[0][1] = SIDE / 2][queue[0][0] = SIDE / 2] = 1;
    for (int head = 0, tail = 1; head < tail; head++) {
        for (int way = 0; way < 4; way++) {
            int x = queue[head][0] + dx[way], y = queue[head][1] + dy[way];
            if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || steps[y][x]) continue;
            total += steps[y][x] = steps[queue[head][1]][queue[head][0]] + 1;
            queue[tail][0] = x, queue[tail++][1] = y;
        }
    }
    return total;
}

static int parent[NODES];
static int root(int node) { return parent[node] == node ? node : (parent[node] = root(parent[node])); }

static int components(int heaviest) {
    int count = NODES;
    for (int i = 0; i < NODES; i++) parent[i] = i;
    for (int i = 0; i < NODES; i++) {
        for (int j = 0; j < DEGREE; j++) {
            if (edges[i][j].weight > heaviest) continue;
            int a = root(i), b = root(edges[i][j].to);
            if (a != b) parent[a] = b, count--;
        }
    }
    return count;
}

int main(void) {
    for (int i = 0; i < NODES; i++)
        for (int j = 0; j < DEGREE; j++)
            edges[i][j].to = random_below(NODES), edges[i][j].weight = 1 + random_below(1000);
    for (int i = 0; i < 16; i++) printf("%ld %ld %d\n", shortest_paths(i), flood(), components(40 * i));
}
