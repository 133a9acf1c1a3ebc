/* Everyday structs, pointers and control flow, one habit to a case. */
#include "../cases.h"
#include <setjmp.h>
#include <stdarg.h>

typedef struct {
    char name[24];
    int id;
    float marks[5];
    double average;
} Student;

static uint64_t sort_records(long rounds) {
    static Student students[300];
    uint64_t sum = 0;
    while (rounds--) {
        for (int i = 0; i < 300; i++) students[i] = (Student){"someone", i, {1, 2}, next() % 1000};
        for (int i = 0; i < 300; i++) {
            for (int j = i + 1; j < 300; j++) {
                if (students[j].average <= students[i].average) continue;
                Student kept = students[i];
                students[i] = students[j], students[j] = kept;
            }
        }
        sum += students[9].id;
    }
    return sum;
}

typedef struct {
    float m[4][4];
} Matrix;

static Matrix product(Matrix a, Matrix b) {
    Matrix c = {0};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 4; k++) c.m[i][j] += a.m[i][k] * b.m[k][j];
    return c;
}

static uint64_t small_matrices(long steps) {
    static Matrix turns[8];
    for (int i = 0; i < 8; i++)
        turns[i].m[0][i % 2] = turns[i].m[1][1 - i % 2] = 1, turns[i].m[2][2 + i / 4] = turns[i].m[3][3 - i / 4] = -1;
    Matrix state = {{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 8, 7, 6}, {5, 4, 3, 2}}};
    while (steps--) state = product(state, turns[next() % 8]);
    return (uint64_t)(state.m[1][2] + 10);
}

static uint64_t particles(long steps) {
    static struct {
        float x, y, z, w, dx, dy, dz, dw;
    } all[1000];
    for (int i = 0; i < 1000; i++) all[i].dx = all[i].dz = next() % 100 / 50.f, all[i].dy = all[i].dw = 1;
    while (steps--) {
        for (int i = 0; i < 1000; i++) {
            all[i].x += all[i].dx * 0.1f, all[i].y += all[i].dy * 0.1f, all[i].z += all[i].dz * 0.1f,
                all[i].w += all[i].dw * 0.1f;
            if (all[i].x > 100 || all[i].x < 0) all[i].dx = -all[i].dx;
        }
    }
    return (uint64_t)(all[7].x + all[9].z);
}

static uint64_t bit_fields(long rounds) {
    static struct {
        unsigned kind : 3, is_marked : 1, age : 12;
        int change : 9;
    } cells[2000];
    uint64_t sum = 0;
    while (rounds--) {
        for (int i = 0; i < 2000; i++) {
            cells[i].kind = i + rounds, cells[i].is_marked = !cells[i].is_marked, cells[i].age += 3;
            sum += cells[i].change -= cells[i].kind;
        }
    }
    return sum;
}

static uint64_t linked_list(long rounds) {
    struct node {
        int value;
        struct node *next;
    } *head = NULL;
    uint64_t sum = 0;
    for (int count = 0; rounds--; count++) {
        struct node **link = &head, *fresh = malloc(sizeof *fresh);
        for (fresh->value = next() % 1000; *link && (*link)->value < fresh->value;) link = &(*link)->next;
        fresh->next = *link, *link = fresh;
        if (count < 200) continue;
        struct node *first = head;
        head = head->next, sum += first->value;
        if (head->next) head->next->value /= 2;
        free(first);
    }
    return sum;
}

typedef struct {
    int items[64], front, rear, size, capacity;
} Queue;

static int enqueue(Queue *queue, int item) {
    if (queue->size == queue->capacity) return 0;
    queue->items[queue->rear = (queue->rear + 1) % queue->capacity] = item;
    return ++queue->size;
}

static int dequeue(Queue *queue) {
    if (queue->size == 0) return -1;
    queue->size--;
    return queue->items[queue->front = (queue->front + 1) % queue->capacity];
}

static uint64_t ring_buffer(long steps) {
    Queue *queue = calloc(1, sizeof *queue);
    queue->capacity = 50 + next() % 10;
    uint64_t sum = 0;
    while (steps--) sum += steps % 64 < 33 ? enqueue(queue, (int)steps) : dequeue(queue);
    return sum;
}

struct shape {
    double (*area)(const struct shape *);
    double a, b;
};

static double circle(const struct shape *shape) { return 3.14 * shape->a * shape->a; }
static double rectangle(const struct shape *shape) { return shape->a * shape->b; }

static uint64_t virtual_calls(long rounds) {
    static struct shape shapes[256];
    for (int i = 0; i < 256; i++) shapes[i] = (struct shape){next() % 4 ? circle : rectangle, i, 2};
    double sum = 0;
    while (rounds--)
        for (int i = 0; i < 256; i++) sum += shapes[i].area(&shapes[i]);
    return (uint64_t)sum;
}

static uint64_t state_machine(long rounds) {
    static char text[20000];
    for (int i = 0; i < 20000; i++) text[i] = "abcdef  \"/*1234\n"[next() % 16];
    enum { CODE, SLASH, COMMENT, STAR, STRING } state = CODE;
    uint64_t kept = 0;
    while (rounds--) {
        for (int i = 0; i < 20000; i++) {
            char c = text[i];
            switch (state) {
            case CODE: state = c == '/' ? SLASH : c == '"' ? STRING : CODE, kept++; break;
            case SLASH: state = c == '*' ? COMMENT : CODE; break;
            case COMMENT: state = c == '*' ? STAR : COMMENT; break;
            case STAR: state = c == '/' ? CODE : c == '*' ? STAR : COMMENT; break;
            case STRING: state = c == '"' || c == '\n' ? CODE : STRING, kept += 2; break;
            }
        }
    }
    return kept;
}

static long sum_of(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    long sum = 0;
    while (count--) sum += va_arg(arguments, int), sum += (long)va_arg(arguments, double);
    va_end(arguments);
    return sum;
}

static uint64_t variadic_calls(long steps) {
    uint64_t sum = 0;
    for (int i = 0; i < steps; i++) sum += sum_of(1 + i % 3, i, 1.5, 2, 2.5, i / 2, 3.5);
    return sum;
}

static jmp_buf handler;

static int checked(int depth, int value) {
    if (value % 7 == 0) longjmp(handler, 1);
    return depth ? checked(depth - 1, value + 2) + 1 : value;
}

static uint64_t exceptions(long steps) {
    volatile uint64_t sum = 0;
    for (volatile int i = 0; i < steps; i++)
        if (!setjmp(handler)) sum += checked(3, i);
    return sum;
}

static long moves;

static void hanoi(int n, char from, char to, char spare) {
    if (n == 0) return;
    hanoi(n - 1, from, spare, to);
    moves += from < to;
    hanoi(n - 1, spare, to, from);
}

static uint64_t towers(long n) { return hanoi(n, 'A', 'C', 'B'), moves; }

static int ackermann(int m, int n) {
    return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}
static uint64_t deep_recursion(long n) { return ackermann(3, n); }

CASES({"sort records", sort_records, 500}, {"4x4 matrices", small_matrices, 15000000}, {"particles", particles, 80000},
      {"bit-fields", bit_fields, 20000}, {"linked list", linked_list, 3000000}, {"ring buffer", ring_buffer, 30000000},
      {"virtual calls", virtual_calls, 200000}, {"state machine", state_machine, 3000},
      {"variadic calls", variadic_calls, 20000000}, {"setjmp", exceptions, 8000000}, {"hanoi", towers, 26},
      {"ackermann", deep_recursion, 11})
