// run: gcc -DOTHER -c $SRC -o o.o && for o in -O0 -O2; do $CC $o $SRC o.o -o t && ./t && $CC $o -c $SRC -o m.o && gcc m.o o.o -o t && ./t; done
#include <stdio.h>
struct entry { const char *name; long value; };
#define ENTRY(name, value) static struct entry name __attribute__((used, section("table"))) = {#name, value}
#ifdef OTHER
ENTRY(third, 30);
#else
ENTRY(first, 1);
ENTRY(second, 0);
extern struct entry __start_table[], __stop_table[];
extern char __start_absent[] __attribute__((weak));
static void early(void) { second.value = 200; }
static void (*hook)(void) __attribute__((used, section(".init_array"))) = early;
int main(void) {
    long sum = 0;
    first.value++;
    for (struct entry *entry = __start_table; entry != __stop_table; entry++) sum += entry->value++;
    printf("%ld %ld %ld %d\n", sum, first.value, __stop_table - __start_table, __start_absent == 0);
}
#endif
