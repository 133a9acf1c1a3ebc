/* A program of named cases. Without an argument it lists them; with one it runs that case and prints its checksum. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct test_case {
    const char *name;
    uint64_t (*run)(long);
    long parameter;
};

static inline uint32_t next(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state >> 32;
}

#define CASES(...) \
    int main(int argc, char **argv) { \
        static const struct test_case cases[] = {__VA_ARGS__}; \
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) { \
            if (argc < 2) \
                puts(cases[i].name); \
            else if (strcmp(argv[1], cases[i].name) == 0) \
                printf("%lu\n", cases[i].run(cases[i].parameter)); \
        } \
    }
