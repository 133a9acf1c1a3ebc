/* A program's own list of its calls. It ends at the first function that has no unwind table. */
#include "trace.h"
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <unwind.h>

/* Takes the frame address of a function that has one. */
static struct frame caller_of(uintptr_t *own_frame) {
    return (struct frame){.instruction = own_frame[1], .stack = (uintptr_t)(own_frame + 2), .base = own_frame[0]};
}

NOINLINE int backtrace(void **addresses, int most) {
    struct frame frame = caller_of(__builtin_frame_address(0));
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

/* The same list, as gcc's unwinder gives it. */

struct _Unwind_Context {
    struct frame frame;
};

NOINLINE _Unwind_Reason_Code _Unwind_Backtrace(_Unwind_Trace_Fn visit, void *argument) {
    struct _Unwind_Context context = {caller_of(__builtin_frame_address(0))};
    do {
        if (visit(&context, argument) != _URC_NO_REASON) return _URC_FATAL_PHASE1_ERROR;
    } while (__klc_unwind_afresh(&context.frame));
    return _URC_END_OF_STACK;
}

_Unwind_Ptr _Unwind_GetIP(struct _Unwind_Context *context) { return context->frame.instruction; }

_Unwind_Ptr _Unwind_GetIPInfo(struct _Unwind_Context *context, int *is_interrupted) {
    *is_interrupted = context->frame.is_interrupted;
    return context->frame.instruction;
}

_Unwind_Word _Unwind_GetCFA(struct _Unwind_Context *context) { return context->frame.stack; }

_Unwind_Ptr _Unwind_GetRegionStart(struct _Unwind_Context *context) {
    return __klc_function_start(current_instruction(&context->frame));
}

void *_Unwind_FindEnclosingFunction(void *return_address) {
    return (void *)__klc_function_start((uintptr_t)return_address - 1);
}
