/* Lists the calls that led to a panic or a fault. The program is in any state, so this takes no lock and no heap. */
#include "trace.h"
#include <elf.h>
#include <setjmp.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The code from `offset` on came from `position`. */
struct line {
    uint32_t offset, position;
};

/* A position with this bit is the number of one of these. `call` is where `name` was called, and may be another. */
enum { INLINED = 1U << 31 };
struct inlined {
    uint32_t position, name, call;
};

/* The table is a run of records like this, each with its lines, inlined calls and names. A name is
 * its distance from the record. A function that the linker has dropped has the address 0. */
struct function {
    uint32_t record_size, address, size, name, line_count, inlined_count;
    struct line lines[];
};

extern const char __klc_trace_start[], __klc_trace_end[];

/* Where a function of the program's own has got to. */
struct call {
    const char *name;
    uint32_t position;
};

enum { MOST_CALLS = 1 << 24, LONGEST_CYCLE = 16, LEAST_FOLDED = 3, FIRST_LINES = 60, LAST_LINES = 20 };

/* The table has the addresses that the linker gave, and a position-independent program has moved since. */
static uintptr_t as_linked(uintptr_t instruction) {
    extern const Elf64_Ehdr __executable_start;
    return __executable_start.e_type == ET_DYN ? instruction - (uintptr_t)&__executable_start : instruction;
}

static const struct function *function_at(uintptr_t instruction) {
    static const struct function *known[509];
    const struct function **entry = &known[instruction % COUNT_OF(known)];
    if (*entry && instruction - (*entry)->address < (*entry)->size) return *entry;
    for (const char *p = __klc_trace_start; (uintptr_t)p < (uintptr_t)__klc_trace_end;) {
        const struct function *function = (const struct function *)p;
        if (function->address && instruction - function->address < function->size) return *entry = function;
        p += function->record_size;
    }
    return NULL;
}

/* How many of the ascending numbers, `stride` apart, are at most `limit`. */
static size_t rank(const uint32_t *numbers, size_t count, size_t stride, uint32_t limit) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (numbers[middle * stride] <= limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Null for a position in the library. */
static const struct source_file *file_of(uint32_t position) {
    size_t stride = sizeof(struct source_file) / sizeof(uint32_t);
    size_t before = rank(&__klc_tracer.files->start, __klc_tracer.file_count, stride, position);
    const struct source_file *file = __klc_tracer.files + before - 1;
    return before && position - file->start <= file->size ? file : NULL;
}

/* Adds the calls that one frame stands for, the innermost first. */
static struct call *add_calls(struct call *calls, const struct call *limit, uintptr_t instruction) {
    const struct function *function = function_at(instruction);
    size_t before =
        function ? rank(&function->lines->offset, function->line_count, 2, instruction - function->address) : 0;
    if (!before) return calls;
    const struct inlined *inlined = (const struct inlined *)(function->lines + function->line_count);
    uint32_t position = function->lines[before - 1].position;
    for (; position & INLINED; position = inlined[position - INLINED].call) {
        struct inlined callee = inlined[position - INLINED];
        if (calls < limit && file_of(callee.position))
            *calls++ = (struct call){(const char *)function + callee.name, callee.position};
    }
    if (calls < limit && function->name && file_of(position))
        *calls++ = (struct call){(const char *)function + function->name, position};
    return calls;
}

static void put(const char *text) { RAW_SYSCALL(write, STDERR_FILENO, text, strlen(text)); }

static void put_number(size_t number) {
    char digits[24], *p = digits + sizeof digits;
    *--p = 0;
    do *--p = '0' + number % 10;
    while (number /= 10);
    put(p);
}

static void put_call(struct call call) {
    const struct source_file *file = file_of(call.position);
    const char *base = (const char *)&__klc_tracer;
    put("  "), put(call.name), put(" at "), put(base + file->name), put(":");
    put_number(rank((const uint32_t *)(base + file->line_starts), file->line_count, 1, call.position - file->start));
    put("\n");
}

/* The length of the cycle that `calls` start with, and how often it comes again; 0 if there is none worth folding. */
static size_t find_cycle(const struct call *calls, size_t count, size_t *repeats) {
    size_t best = 0;
    *repeats = 0;
    for (size_t length = 1; length <= LONGEST_CYCLE; length++) {
        size_t same = 0;
        while (length + same < count && calls[same].position == calls[length + same].position) same++;
        size_t times = same / length;
        if (times >= LEAST_FOLDED && times * length > *repeats * best) best = length, *repeats = times;
    }
    return best;
}

static void put_calls(const struct call *calls, size_t count) {
    put("backtrace:\n");
    for (size_t done = 0, lines = 0; done < count;) {
        if (lines >= FIRST_LINES && count - done > LAST_LINES + 1) {
            put("  ... "), put_number(count - done - LAST_LINES), put(" more calls\n");
            done = count - LAST_LINES;
        }
        size_t repeats, length = find_cycle(calls + done, count - done, &repeats);
        for (size_t i = 0; i < MAX(length, 1); i++, lines++) put_call(calls[done++]);
        if (!length) continue;
        put("  ... ");
        if (length == 1)
            put("that call, ");
        else
            put("those "), put_number(length), put(" calls, ");
        put_number(repeats), put(" more times\n");
        done += repeats * length;
    }
}

/* Starts where a signal came, or else here. Prints nothing if there are fewer than `least_calls`. */
void __klc_print_backtrace(const ucontext_t *context, int least_calls) {
    /* Of threads that die together, one is enough. */
    static int is_taken;
    if (__atomic_exchange_n(&is_taken, true, __ATOMIC_SEQ_CST)) return;
    struct frame frame;
    if (context) {
        const greg_t *registers = context->uc_mcontext.gregs;
        frame = (struct frame){registers[REG_RIP], registers[REG_RSP], registers[REG_RBP], .is_interrupted = true};
    } else {
        jmp_buf here;
        _setjmp(here);
        const uintptr_t *saved = (const uintptr_t *)here;
        enum { SAVED_BASE = 1, SAVED_STACK = 6, SAVED_INSTRUCTION = 7 };
        frame =
            (struct frame){saved[SAVED_INSTRUCTION], saved[SAVED_STACK], saved[SAVED_BASE], .is_interrupted = false};
    }
    long memory = RAW_SYSCALL(mmap, 0, MOST_CALLS * sizeof(struct call), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    static struct call reserve[FIRST_LINES];
    struct call *calls = memory < 0 ? reserve : (struct call *)memory, *end = calls;
    const struct call *limit = calls + (memory < 0 ? COUNT_OF(reserve) : MOST_CALLS);
    do end = add_calls(end, limit, as_linked(current_instruction(&frame)));
    while (end < limit && __klc_unwind(&frame));
    if (end - calls >= least_calls) put_calls(calls, end - calls);
}

/* What KL calls, whether or not the program has backtraces. */
NOINLINE void __klc_backtrace(const ucontext_t *context, int least_calls) {
    if (&__klc_tracer) __klc_tracer.print(context, least_calls);
}

/* A child that is made to die is part of what the program does. */
static long first_process;

void __klc_on_fatal_signal(int number, siginfo_t *details, void *context) {
    (void)details;
    if (RAW_SYSCALL(getpid) == first_process) __klc_print_backtrace(context, 1);
    /* The default action is back in place. */
    long thread = RAW_SYSCALL(gettid);
    RAW_SYSCALL(tkill, thread, number);
}

/* A constructor. It leaves alone the signals that are ignored or handled already. */
void __klc_catch_fatal_signals(void) {
    static char stack[1 << 15];
    first_process = RAW_SYSCALL(getpid);
    stack_t old_stack;
    RAW_SYSCALL(sigaltstack, NULL, &old_stack);
    if (old_stack.ss_flags & SS_DISABLE) RAW_SYSCALL(sigaltstack, &(stack_t){stack, 0, sizeof stack}, NULL);
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    /* The kernel's own record. It insists on a restorer, but the handler never returns to one. */
    enum { SA_RESTORER = 0x04000000 };
    struct {
        void *handler;
        unsigned long flags, restorer, mask;
    } old, ours = {__klc_on_fatal_signal, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTORER | (unsigned)SA_RESETHAND,
                   0, 0};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        RAW_SYSCALL(rt_sigaction, fatal[i], NULL, &old, sizeof old.mask);
        if (old.handler == SIG_DFL) RAW_SYSCALL(rt_sigaction, fatal[i], &ours, NULL, sizeof ours.mask);
    }
}
