/* Backtraces, which `klc run`, `klc test` and KL's -g link into a program. src/emit/trace.rs writes their tables. */
#pragma once
#include "../internal.h"
#include <signal.h>

/* What it takes to find a function's caller. */
struct frame {
    uintptr_t instruction, stack, base;
    /* A signal came here. Otherwise the instruction is a return address, and the call lies just before it. */
    bool is_interrupted;
};

static inline uintptr_t current_instruction(const struct frame *frame) {
    return frame->instruction - !frame->is_interrupted;
}

/* Makes a frame that of its caller, and says whether there is one. */
bool __klc_unwind(struct frame *frame);
/* The same, remembering no rule between calls, so that any thread may use it. */
bool __klc_unwind_afresh(struct frame *frame);
/* Where the function that holds an instruction starts; 0 if it has no unwind table. */
uintptr_t __klc_function_start(uintptr_t instruction);

/* A source file. All of a build's files share one range of positions, in which this one starts at `start`. */
struct source_file {
    uint32_t start, size, name, line_starts, line_count;
};

/* Names and lists of line starts are given by their distance from this. Only a program with backtraces defines
 * `__klc_tracer`. */
struct tracer {
    void (*print)(const ucontext_t *context, int least_calls);
    /* Null unless the program is to report the signals that end it. */
    void (*on_fatal_signal)(int, siginfo_t *, void *);
    uint32_t file_count;
    struct source_file files[];
};

extern const struct tracer __klc_tracer WEAK;
