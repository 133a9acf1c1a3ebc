/* Formatted and plain input and output. */
#include "../cases.h"

#define PRINT(name, ...) \
    static uint64_t name(long count) { \
        FILE *file = fopen("/dev/null", "w"); \
        char text[100] = "some words"; \
        uint64_t sum = 0; \
        for (int i = 0; i < count; i++) sum += __VA_ARGS__; \
        return sum + text[0] + fclose(file); \
    }

PRINT(print_integers, fprintf(file, "%d %d\n", i, (int)next()))
PRINT(print_fields, fprintf(file, "%-12s|%8lu|%04x\n", text, i * 77UL, i & 0xfff))
PRINT(print_text, fprintf(file, "The value that was found in the table is %s, as expected.\n", text))
PRINT(print_fixed, fprintf(file, "%.2f\n", next() / 1e4))
PRINT(print_general, fprintf(file, "%.17g\n", next() / 7e4))
PRINT(print_to_string, snprintf(text, sizeof text, "key%d", i))
PRINT(put_bytes, putc(i, file))
PRINT(put_strings, fputs(text + i % 8, file) >= 0)
PRINT(write_records, fwrite(text, 8, 1 + i % 4, file))

#define READ(name, ...) \
    static uint64_t name(long rounds) { \
        FILE *file = tmpfile(); \
        for (int i = 0; i < 20000; i++) fprintf(file, "%d %u.%u word%d\n", i, next() % 10000, i * 7 % 100, i); \
        char text[100], *line = NULL; \
        size_t capacity = 0; \
        uint64_t sum = 0; \
        int n = 0; \
        double x = 0; \
        while (rounds--) \
            for (rewind(file); __VA_ARGS__;) sum += 1 + n + (long)x; \
        return (void)text, (void)line, sum + (capacity = 0); \
    }

READ(get_bytes, (n = getc(file)) != EOF)
READ(get_lines, fgets(text, sizeof text, file))
READ(get_long_lines, getline(&line, &capacity, file) > 0)
READ(read_records, fread(text, 16, 1, file))
READ(scan_integers, fscanf(file, "%d%*c%*[^0-9]", &n) == 1)
READ(scan_records, fscanf(file, "%d %lf %s", &n, &x, text) == 3)
READ(scan_strings, fgets(text, sizeof text, file) && sscanf(text, "%d %lf", &n, &x) == 2)

CASES({"printf %d", print_integers, 2000000}, {"printf fields", print_fields, 1500000},
      {"printf text", print_text, 3000000}, {"printf %.2f", print_fixed, 1000000},
      {"printf %.17g", print_general, 700000}, {"snprintf", print_to_string, 3000000}, {"putc", put_bytes, 50000000},
      {"fputs", put_strings, 10000000}, {"fwrite", write_records, 10000000}, {"getc", get_bytes, 100},
      {"fgets", get_lines, 300}, {"getline", get_long_lines, 300}, {"fread", read_records, 300},
      {"fscanf %d", scan_integers, 40}, {"fscanf record", scan_records, 40}, {"sscanf", scan_strings, 40})
