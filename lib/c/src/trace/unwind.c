/* Finds a function's caller through the call frame information in .eh_frame (DWARF 4, 6.4; Linux Standard Base 5.0,
 * 10.6). It follows only the return address, rsp and rbp, and the stack may be damaged, so it trusts no pointer. */
#include "trace.h"
#include <string.h>
#include <sys/syscall.h>

extern const unsigned char __klc_frames_start[], __klc_frames_end[];

/* DWARF's numbers for registers. */
enum { RBP = 6, RSP = 7, RETURN_ADDRESS = 16, UNKNOWN = -1 };

/* The canonical frame address (CFA) is a register plus an offset. The caller's rbp lies at `base_offset` from it,
 * unless that is 0 and rbp is unchanged. */
struct rule {
    int cfa_register;
    long cfa_offset, base_offset;
};

static const struct rule ON_ENTRY = {RSP, 8, 0};

static uint64_t read_fixed(const unsigned char **p, size_t size) {
    uint64_t value = 0;
    memcpy(&value, *p, size);
    *p += size;
    return value;
}

static uint64_t read_unsigned(const unsigned char **p) {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        value |= (uint64_t)(**p & 0x7f) << shift % 64;
        if (!(*(*p)++ & 0x80)) return value;
    }
}

static long read_signed(const unsigned char **p) {
    const unsigned char *start = *p;
    uint64_t value = read_unsigned(p);
    int unused = MAX(64 - 7 * (int)(*p - start), 0);
    return (long)(value << unused) >> unused;
}

static void skip_block(const unsigned char **p) {
    size_t length = read_unsigned(p);
    *p += length;
}

enum { DEEPEST_STATE = 8 };

struct interpreter {
    struct rule rule, remembered[DEEPEST_STATE];
    int depth;
    long data_factor;
    /* How many bytes of code are left to pass before the instruction in question. */
    long distance;
};

static void save_at(struct interpreter *machine, uint64_t number, long offset) {
    if (number == RBP) machine->rule.base_offset = offset * machine->data_factor;
}

/* Carries out one of the DW_CFA_ instructions that have a byte to themselves. */
static void execute_extended(struct interpreter *machine, int code, const unsigned char **p) {
    struct rule *rule = &machine->rule;
    bool names_register = (code >= 0x05 && code <= 0x09) || code == 0x0c || code == 0x0d ||
                          (code >= 0x10 && code <= 0x12) || (code >= 0x14 && code <= 0x16);
    uint64_t number = names_register ? read_unsigned(p) : 0;
    switch (code) {
    case 0x00 /* nop */: break;
    case 0x02 /* advance_loc1 */: machine->distance -= read_fixed(p, 1); break;
    case 0x03 /* advance_loc2 */: machine->distance -= read_fixed(p, 2); break;
    case 0x04 /* advance_loc4 */: machine->distance -= read_fixed(p, 4); break;
    case 0x05 /* offset_extended */: save_at(machine, number, read_unsigned(p)); break;
    case 0x11 /* offset_extended_sf */: save_at(machine, number, read_signed(p)); break;
    case 0x06 /* restore_extended */:
    case 0x08 /* same_value */: save_at(machine, number, 0); break;
    case 0x07 /* undefined */:
        if (number == RETURN_ADDRESS) rule->cfa_register = UNKNOWN, machine->distance = -1;
        break;
    case 0x0a /* remember_state */: machine->remembered[machine->depth++ % DEEPEST_STATE] = *rule; break;
    case 0x0b /* restore_state */: *rule = machine->remembered[(unsigned)--machine->depth % DEEPEST_STATE]; break;
    case 0x0c /* def_cfa */: rule->cfa_register = number, rule->cfa_offset = read_unsigned(p); break;
    case 0x0d /* def_cfa_register */: rule->cfa_register = number; break;
    case 0x0e /* def_cfa_offset */: rule->cfa_offset = read_unsigned(p); break;
    case 0x0f /* def_cfa_expression */: rule->cfa_register = UNKNOWN, skip_block(p); break;
    case 0x10 /* expression */:
    case 0x16 /* val_expression */: skip_block(p); break;
    case 0x09 /* register */:
    case 0x2e /* GNU_args_size */: read_unsigned(p); break;
    default: rule->cfa_register = UNKNOWN, machine->distance = -1;
    }
}

static void execute(struct interpreter *machine, const unsigned char *p, const unsigned char *end) {
    while (p < end && machine->distance >= 0) {
        int code = *p++, operand = code & 0x3f;
        switch (code >> 6) {
        case 1 /* advance_loc */: machine->distance -= operand; break;
        case 2 /* offset */: save_at(machine, operand, read_unsigned(&p)); break;
        case 3 /* restore */: save_at(machine, operand, 0); break;
        default: execute_extended(machine, code, &p);
        }
    }
}

/* Runs the common entry at `common`, and then the instructions that follow a function's address and size. */
static struct rule interpret(const unsigned char *common, const unsigned char *p, const unsigned char *end,
                             long distance) {
    struct interpreter machine = {ON_ENTRY, .distance = distance};
    size_t length = read_fixed(&common, 4);
    const unsigned char *common_end = common + length;
    const char *augmentation = (const char *)common + 5;
    common += 5 + strlen(augmentation) + 1;
    read_unsigned(&common); /* the factor for code, which is 1 */
    machine.data_factor = read_signed(&common);
    read_unsigned(&common); /* the register that holds the return address */
    if (*augmentation == 'z') skip_block(&common), skip_block(&p);
    execute(&machine, common, common_end);
    execute(&machine, p, end);
    return machine.rule;
}

/* Gives the start of the instruction's function, or 0. */
static uintptr_t find_rule(uintptr_t instruction, struct rule *rule) {
    for (const unsigned char *p = __klc_frames_start, *end; (uintptr_t)p < (uintptr_t)__klc_frames_end; p = end) {
        size_t length = read_fixed(&p, 4);
        end = p + length;
        const unsigned char *link = p;
        size_t back_to_common = length ? read_fixed(&p, 4) : 0;
        if (!back_to_common) continue;
        uintptr_t start = (uintptr_t)p;
        start += (int32_t)read_fixed(&p, 4);
        if (instruction - start >= read_fixed(&p, 4)) continue;
        *rule = interpret(link - back_to_common, p, end, instruction - start);
        return start;
    }
    return 0;
}

uintptr_t __klc_function_start(uintptr_t instruction) { return find_rule(instruction, &(struct rule){0}); }

/* Deep recursion asks about a few instructions a great many times. */
static struct rule rule_for(const struct frame *frame) {
    static struct {
        uintptr_t instruction;
        struct rule rule;
    } known[509];
    uintptr_t instruction = current_instruction(frame);
    __auto_type entry = &known[instruction % COUNT_OF(known)];
    if (entry->instruction == instruction && instruction) return entry->rule;
    /* Code without information is likeliest to be a routine in assembly, or the target of a wild call. */
    if (!find_rule(instruction, &entry->rule)) entry->rule = frame->is_interrupted ? ON_ENTRY : (struct rule){UNKNOWN};
    entry->instruction = instruction;
    return entry->rule;
}

static bool fetch(uintptr_t address, uintptr_t *word) {
    static uintptr_t readable_page;
    /* The kernel reads the set of signals before it finds that -1 is nothing to do with it. */
    if (address % 8 || address < PAGE_SIZE) return false;
    if (address / PAGE_SIZE != readable_page && RAW_SYSCALL(rt_sigprocmask, -1, address, 0, 8) == -EFAULT) return false;
    readable_page = address / PAGE_SIZE;
    *word = *(uintptr_t *)address;
    return true;
}

static bool apply(struct rule rule, struct frame *frame) {
    if (rule.cfa_register != RSP && rule.cfa_register != RBP) return false;
    uintptr_t cfa = (rule.cfa_register == RSP ? frame->stack : frame->base) + rule.cfa_offset;
    if (cfa <= frame->stack || !fetch(cfa - 8, &frame->instruction)) return false;
    frame->stack = cfa;
    frame->is_interrupted = false;
    return !rule.base_offset || fetch(cfa + rule.base_offset, &frame->base);
}

bool __klc_unwind(struct frame *frame) { return apply(rule_for(frame), frame); }

bool __klc_unwind_afresh(struct frame *frame) {
    struct rule rule;
    return find_rule(current_instruction(frame), &rule) && apply(rule, frame);
}
