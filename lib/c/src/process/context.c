/* makecontext. Its three fellows are machine code. */
#include "../internal.h"
#include <stdlib.h>
#include <ucontext.h>

enum { IN_REGISTERS = 6, MOST_ARGUMENTS = 32 };

/* A large struct is passed on the stack, just where the seventh argument and those after it go. */
struct on_stack {
    long words[MOST_ARGUMENTS - IN_REGISTERS];
};

struct call {
    void (*function)(long, long, long, long, long, long, struct on_stack);
    ucontext_t *successor;
    long words[IN_REGISTERS];
    struct on_stack rest;
};

static void begin(struct call *call) {
    long *words = call->words;
    call->function(words[0], words[1], words[2], words[3], words[4], words[5], call->rest);
    exit(call->successor ? setcontext(call->successor) : 0);
}

void makecontext(ucontext_t *context, void (*function)(void), int count, ...) {
    if (count > MOST_ARGUMENTS) __klc_fatal("makecontext(): more than 32 arguments\n");
    uintptr_t top = (uintptr_t)context->uc_stack.ss_sp + context->uc_stack.ss_size;
    struct call *call = (struct call *)((top - sizeof *call) & -16);
    *call = (struct call){.function = (void *)function, .successor = context->uc_link};
    va_list arguments;
    va_start(arguments, count);
    for (int i = 0; i < count; i++)
        *(i < IN_REGISTERS ? &call->words[i] : &call->rest.words[i - IN_REGISTERS]) = va_arg(arguments, long);
    va_end(arguments);
    /* A return address of zero ends a debugger's backtrace. */
    long *stack = (long *)call - 1;
    *stack = 0;
    greg_t *registers = context->uc_mcontext.gregs;
    registers[REG_RSP] = (uintptr_t)stack;
    registers[REG_RIP] = (uintptr_t)begin;
    registers[REG_RDI] = (uintptr_t)call;
}
