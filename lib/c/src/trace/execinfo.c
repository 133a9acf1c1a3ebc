/* A program's own list of its calls. It ends at the first function that has no unwind table. */
#include "trace.h"
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

NOINLINE int backtrace(void **addresses, int most) {
    uintptr_t *own_frame = __builtin_frame_address(0);
    struct frame frame = {.instruction = own_frame[1], .stack = (uintptr_t)(own_frame + 2), .base = own_frame[0]};
    int count = 0;
    while (count < most && frame.instruction) {
        addresses[count++] = (void *)frame.instruction;
        if (!__klc_unwind_afresh(&frame)) break;
    }
    return count;
}

/* A static program has no table of names in memory, so an address stands for itself. */
enum { LINE_SIZE = sizeof "[0x0123456789abcdef]\n" };

char **backtrace_symbols(void *const *addresses, int count) {
    char **lines = malloc(count * (sizeof *lines + LINE_SIZE));
    for (int i = 0; lines && i < count; i++) {
        lines[i] = (char *)(lines + count) + i * LINE_SIZE;
        snprintf(lines[i], LINE_SIZE, "[%p]", addresses[i]);
    }
    return lines;
}

void backtrace_symbols_fd(void *const *addresses, int count, int file) {
    char line[LINE_SIZE];
    for (int i = 0; i < count; i++) write(file, line, snprintf(line, sizeof line, "[%p]\n", addresses[i]));
}
