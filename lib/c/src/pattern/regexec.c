/* Runs a compiled regular expression. All threads move through the text together, and two that reach one instruction at
 * one position merge, so the time is linear in the text; only back references can keep them apart.
 *
 * The match is the leftmost and then the longest. Of the ways to divide it among groups, the one taken prefers earlier
 * alternatives and longer repetitions. In Perl's dialect, those preferences choose the match too. */
#include "regex.h"
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

/* A thread is a row of ints: its instruction, where its back reference ends, and then a start and an end for each
 * group. */
enum { INSTRUCTION, RESUMES_AT, SLOTS };

struct threads {
    int *rows;
    size_t count, capacity;
};

struct machine {
    const struct __klc_regex *program;
    const char *text;
    /* `end` is -1 if the text ends at a zero. */
    int end, position, flags, slot_count;
    /* In order of preference. */
    struct threads waiting, running;
    /* For each instruction, the last position at which a thread reached it, plus 1. */
    int *reached;
    /* With back references: every thread that has reached any instruction at this position. */
    struct threads seen;
    int *slots, *best;
    /* In Perl's dialect, a match at this position has ended the threads that are less preferred. */
    bool is_cut_off;
    bool is_out_of_memory;
};

static inline size_t row_size(const struct machine *machine) { return SLOTS + machine->slot_count; }
static inline bool is_at_end(const struct machine *machine, int position) {
    return machine->end < 0 ? !machine->text[position] : position >= machine->end;
}

static inline wint_t read_character(const struct machine *machine, int *position) {
    const char *p = machine->text + *position;
    wint_t c = next_of_text(machine->program, &p, machine->end < 0 ? MB_LEN_MAX : machine->end - *position);
    *position = p - machine->text;
    return c;
}

static void append(struct machine *machine, struct threads *threads, int instruction, int resumes_at,
                   const int *slots) {
    if (threads->count == threads->capacity) {
        int *grown = reallocarray(threads->rows, 2 * threads->count + 8, row_size(machine) * sizeof(int));
        machine->is_out_of_memory |= !grown;
        if (!grown) return;
        threads->rows = grown;
        threads->capacity = 2 * threads->count + 8;
    }
    int *row = threads->rows + threads->count++ * row_size(machine);
    row[INSTRUCTION] = instruction;
    row[RESUMES_AT] = resumes_at;
    for (int i = 0; i < machine->slot_count; i++) row[SLOTS + i] = slots[i];
}

static bool agree_on_references(const struct machine *machine, const int *a, const int *b) {
    for (int group = 1; group <= 9; group++)
        if (machine->program->referenced_groups >> group & 1 && memcmp(a + 2 * group, b + 2 * group, 2 * sizeof *a))
            return false;
    return true;
}

/* Says whether no thread with the same future has come this way, and notes that one now has. */
static bool is_first_to_reach(struct machine *machine, int instruction, const int *slots) {
    bool is_first = machine->reached[instruction] != machine->position + 1;
    machine->reached[instruction] = machine->position + 1;
    if (!machine->program->referenced_groups) return is_first;
    for (size_t i = 0; !is_first && i < machine->seen.count; i++) {
        const int *row = machine->seen.rows + i * row_size(machine);
        if (row[INSTRUCTION] == instruction && agree_on_references(machine, row + SLOTS, slots)) return false;
    }
    append(machine, &machine->seen, instruction, 0, slots);
    return !machine->is_out_of_memory;
}

static bool holds_here(const struct machine *machine, int assertion) {
    int at = machine->position;
    enum side before = machine->flags & REG_NOTBOL ? INNER_EDGE : EDGE;
    enum side after = machine->flags & REG_NOTEOL ? INNER_EDGE : EDGE;
    if (at > 0) before = side_before(machine->program, machine->text, at);
    if (!is_at_end(machine, at)) after = side_of(read_character(machine, &at));
    return holds(machine->program, assertion, before, after);
}

static inline wint_t folded(const struct machine *machine, wint_t c) {
    return machine->program->flags & REG_ICASE ? towlower(c) : c;
}

/* Where a group's text ends if it comes again here, or -1. */
static int match_again(const struct machine *machine, int start, int end) {
    int position = machine->position;
    while (start < end)
        if (is_at_end(machine, position) ||
            folded(machine, read_character(machine, &start)) != folded(machine, read_character(machine, &position)))
            return -1;
    return end < 0 ? -1 : position;
}

static void consider_match(struct machine *machine, const int *slots) {
    int *best = machine->best;
    if (best[0] >= 0 && (slots[0] > best[0] || (slots[0] == best[0] && machine->position <= best[1]))) return;
    memcpy(best, slots, machine->slot_count * sizeof *best);
    best[1] = machine->position;
    machine->is_cut_off = machine->program->flags & PERL_DIALECT;
}

/* Runs a thread, and those that it forks, until each needs input. */
static void advance(struct machine *machine, int at, int *slots) {
    while (!machine->is_cut_off && is_first_to_reach(machine, at, slots)) {
        struct instruction instruction = machine->program->code[at];
        int operand = instruction.operand, resumes_at = 0;
        switch (instruction.operation) {
        case JUMP: at += operand; continue;
        case FORK: advance(machine, at + 1, slots), at += operand; continue;
        case LOOP: advance(machine, at + operand, slots), at++; continue;
        case ACCEPT: consider_match(machine, slots); return;
        case ASSERTION:
            if (!holds_here(machine, operand)) return;
            at++;
            continue;
        case SAVE:
            at++;
            if (operand >= machine->slot_count) continue;
            int old = slots[operand];
            slots[operand] = machine->position;
            advance(machine, at, slots);
            slots[operand] = old;
            return;
        case BACK_REFERENCE:
            if ((resumes_at = match_again(machine, slots[2 * operand], slots[2 * operand + 1])) < 0) return;
            if (resumes_at > machine->position) break;
            at++;
            continue;
        default: break;
        }
        append(machine, &machine->waiting, at, resumes_at, slots);
        return;
    }
}

static void step(struct machine *machine) {
    wint_t c = read_character(machine, &machine->position);
    struct threads running = machine->waiting;
    machine->waiting = machine->running;
    machine->running = running;
    machine->waiting.count = machine->seen.count = 0;
    machine->is_cut_off = false;
    for (size_t i = 0; i < running.count; i++) {
        int *row = running.rows + i * row_size(machine), at = row[INSTRUCTION];
        /* It started after a match that has been found, as did all that follow it. */
        if (machine->best[0] >= 0 && row[SLOTS] > machine->best[0]) break;
        if (row[RESUMES_AT] > machine->position)
            append(machine, &machine->waiting, at, row[RESUMES_AT], row + SLOTS);
        else if (takes(machine->program, machine->program->code[at], c))
            advance(machine, at + 1, row + SLOTS);
    }
}

/* While no thread is alive, passes over text that the first instruction would refuse. */
static void skip_ahead(struct machine *machine) {
    const struct instruction *first = machine->program->code;
    while (first->operation == SAVE) first++;
    if (first->operation != CHARACTER && first->operation != FOLDED_CHARACTER && first->operation != BRACKET) return;
    for (int next = machine->position;
         !is_at_end(machine, next) && !takes(machine->program, *first, read_character(machine, &next));)
        machine->position = next;
}

static void run(struct machine *machine, bool any_match_will_do) {
    for (;; step(machine)) {
        if (machine->best[0] < 0) {
            if (!machine->waiting.count) skip_ahead(machine);
            machine->slots[0] = machine->position;
            advance(machine, 0, machine->slots);
        }
        bool is_settled = machine->best[0] >= 0 && (any_match_will_do || !machine->waiting.count);
        if (is_settled || is_at_end(machine, machine->position)) return;
    }
}

int regexec(const regex_t *regex, const char *text, size_t count, regmatch_t *matches, int flags) {
    const struct __klc_regex *program = regex->__program;
    struct machine machine = {.program = program, .text = text, .end = -1, .flags = flags};
    if (flags & REG_STARTEND) machine.position = matches->rm_so, machine.end = matches->rm_eo;
    if (program->flags & REG_NOSUB) count = 0;
    size_t groups = program->referenced_groups ? regex->re_nsub + 1 : MIN(MAX(count, 1), regex->re_nsub + 1);
    machine.slot_count = 2 * groups;
    if (!(machine.reached = malloc((program->length + 4 * groups) * sizeof(int)))) return REG_ESPACE;
    memset(machine.reached, -1, (program->length + 4 * groups) * sizeof(int));
    machine.slots = machine.reached + program->length;
    machine.best = machine.slots + machine.slot_count;

    run(&machine, count == 0);
    int result = machine.is_out_of_memory ? REG_ESPACE : machine.best[0] < 0 ? REG_NOMATCH : 0;
    for (size_t i = 0; !result && i < count; i++)
        matches[i] = i < groups ? (regmatch_t){machine.best[2 * i], machine.best[2 * i + 1]} : (regmatch_t){-1, -1};
    free(machine.reached);
    free(machine.waiting.rows);
    free(machine.running.rows);
    free(machine.seen.rows);
    return result;
}
