/* A tree-walking interpreter with tagged values, for a small Lisp. */
#include "input.h"
#include <ctype.h>

typedef struct {
    enum { INTEGER, REAL, BOOLEAN } tag;
    union {
        long integer;
        double real;
    };
} Value;

typedef struct Expression {
    enum { CONSTANT, ARGUMENT, ARITHMETIC, IF, CALL } kind;
    char name;
    Value value;
    int count;
    struct Expression *parts[4];
} Expression;

static Expression *functions[128];
static long calls;

static Expression *parse(const char **p) {
    Expression *e = calloc(1, sizeof *e);
    while (**p == ' ') ++*p;
    if (isdigit(**p)) {
        const char *start = *p;
        double n = strtod(start, (char **)p);
        e->value = memchr(start, '.', *p - start) ? (Value){REAL, .real = n} : (Value){INTEGER, .integer = (long)n};
    } else if (**p != '(') {
        e->kind = ARGUMENT, e->name = *(*p)++ - 'x';
    } else {
        e->name = (*p)[1], *p += 2;
        e->kind = e->name == '?' ? IF : isupper(e->name) ? CALL : ARITHMETIC;
        while (**p != ')') e->parts[e->count++] = parse(p);
        ++*p;
    }
    return e;
}

static double as_real(Value v) { return v.tag == REAL ? v.real : (double)v.integer; }

static Value arithmetic(char name, Value a, Value b) {
    if (a.tag == INTEGER && b.tag == INTEGER) {
        switch (name) {
        case '+': return (Value){INTEGER, .integer = a.integer + b.integer};
        case '-': return (Value){INTEGER, .integer = a.integer - b.integer};
        case '*': return (Value){INTEGER, .integer = a.integer * b.integer};
        case '/': return (Value){INTEGER, .integer = a.integer / b.integer};
        case '<': return (Value){BOOLEAN, .integer = a.integer < b.integer};
        }
    }
    switch (name) {
    case '+': return (Value){REAL, .real = as_real(a) + as_real(b)};
    case '-': return (Value){REAL, .real = as_real(a) - as_real(b)};
    case '*': return (Value){REAL, .real = as_real(a) * as_real(b)};
    case '/': return (Value){REAL, .real = as_real(a) / as_real(b)};
    case '<': return (Value){BOOLEAN, .integer = as_real(a) < as_real(b)};
    }
    fprintf(stderr, "no operator %c\n", name);
    exit(1);
}

static Value evaluate(const Expression *e, const Value *arguments) {
    switch (e->kind) {
    case CONSTANT: return e->value;
    case ARGUMENT: return arguments[(int)e->name];
    case ARITHMETIC: return arithmetic(e->name, evaluate(e->parts[0], arguments), evaluate(e->parts[1], arguments));
    case IF: return evaluate(e->parts[evaluate(e->parts[0], arguments).integer ? 1 : 2], arguments);
    default: {
        Value frame[4];
        for (int i = 0; i < e->count; i++) frame[i] = evaluate(e->parts[i], arguments);
        calls++;
        return evaluate(functions[(int)e->name], frame);
    }
    }
}

static Expression *read_all(const char *text) { return parse(&text); }

int main(void) {
    functions['F'] = read_all("(? (< x 2) x (+ (F (- x 1)) (F (- x 2))))");
    functions['T'] = read_all("(? (< y x) (T (T (- x 1) y z) (T (- y 1) z x) (T (- z 1) x y)) z)");
    functions['M'] = read_all("(/ (+ x y) 2)");
    functions['I'] =
        read_all("(? (< (- y x) 0.000001) (* (- y x) (/ 4 (+ 1 (* x x)))) (+ (I x (M x y)) (I (M x y) y)))");
    const char *programs[] = {"(F 32)", "(T 26 18 9)", "(I 0.0 1.0)"};
    for (int i = 0; i < 3; i++) {
        double result = as_real(evaluate(read_all(programs[i]), NULL));
        printf("%.6f after %ld calls\n", result, calls);
    }
}
