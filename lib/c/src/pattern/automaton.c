/* A state stands for the threads that regexec.c would have alive, in order of preference and without their groups. A
 * transition costs what a step of that machine does the first time, and one look-up ever after. When there are too
 * many states they are all forgotten, so the time is still linear and the memory bounded.
 *
 * An automaton finds where a match ends, but forgets where it began. So each state also counts the threads that date
 * from the last time that it had no others: nearly every match is one of those. */
#include "automaton.h"
#include <stdlib.h>
#include <string.h>

enum { ROW = 256, MOST_STATES = 2048, MOST_THREADS = 1 << 18, BUCKETS = 2 * MOST_STATES, WIDE_CACHE = 512 };
/* If no more bytes than this can start a match, it pays to search for them. */
enum { FEW_STARTERS = 16 };

/* A transition is where the next state's row starts, plus these. */
enum {
    /* All the threads that are left began at this character. */
    RESTARTS = 1,
    /* A match ends before this character; it began at the last restart. */
    MATCHES = 2,
    IS_EXACT = 4,
    /* No thread is left, and there is a match or else something to search for. */
    PAUSES = 8,
    UNKNOWN = 16,
    FAILED = 32,
};
typedef uint32_t transition;

struct state {
    /* A run of the automaton's `threads`, each the instruction after the one that took the last character. */
    int first, count;
    /* How many of them began at the last restart. */
    int known;
    enum side before;
    /* No more threads start. */
    int has_matched;
    transition at_end;
};

struct automaton {
    const struct __klc_regex *program;
    struct state *states;
    /* For each state, a transition for each byte. Those past ASCII stay unknown, and have a cache instead. */
    transition *rows;
    int state_count, state_capacity;
    int *threads;
    int thread_count, thread_capacity;
    /* A hash table of the states' numbers, plus 1. */
    uint16_t buckets[BUCKETS];
    struct {
        wint_t c;
        transition from, to;
    } wide[WIDE_CACHE];
    /* The states without threads, by what came before. */
    transition idle[INNER_EDGE];
    /* The bytes that can start a match anywhere but at the start of the text; all of them if a match can be empty. */
    bool starts[ROW];
    int starter_count, last_starter;

    /* For working out a transition: the next state's threads, the instructions still to follow, and for each
     * instruction the last round in which it was reached. */
    int *next, *pending;
    size_t *reached, round;
};

static bool can_take_wide(struct instruction instruction) {
    return instruction.operation != CHARACTER || instruction.operand >= 0x80;
}

/* Follows the program as if every assertion held but \A, and notes what its first character can be. */
static void find_starters(struct automaton *automaton) {
    const struct __klc_regex *program = automaton->program;
    int pending = 0;
    automaton->round++;
    for (automaton->pending[pending++] = 0; pending;) {
        int at = automaton->pending[--pending];
        if (automaton->reached[at] == automaton->round) continue;
        automaton->reached[at] = automaton->round;
        struct instruction instruction = program->code[at];
        enum operation operation = instruction.operation;
        if (operation == JUMP || operation == FORK || operation == LOOP)
            automaton->pending[pending++] = at + instruction.operand;
        if (operation == SAVE || operation == FORK || operation == LOOP ||
            (operation == ASSERTION && instruction.operand != '`'))
            automaton->pending[pending++] = at + 1;
        if (operation == ACCEPT) memset(automaton->starts, true, ROW);
        if (operation >= BACK_REFERENCE) continue;
        for (int c = 0; c < 0x80; c++) automaton->starts[c] |= takes(program, instruction, c);
        if (can_take_wide(instruction)) memset(automaton->starts + 0x80, true, 0x80);
    }
    for (int c = 0; c < ROW; c++) {
        /* Most text has few bytes past ASCII. */
        if (automaton->starts[c] && c <= 0x80) automaton->starter_count++, automaton->last_starter = c;
    }
}

static void forget_states(struct automaton *automaton) {
    automaton->state_count = automaton->thread_count = 0;
    memset(automaton->buckets, 0, sizeof automaton->buckets);
    memset(automaton->wide, 0, sizeof automaton->wide);
    for (int side = 0; side < INNER_EDGE; side++) automaton->idle[side] = UNKNOWN;
}

struct automaton *__klc_new_automaton(const struct __klc_regex *program) {
    size_t length = program->length;
    struct automaton *automaton =
        calloc(1, sizeof *automaton + length * (sizeof(size_t) + 3 * sizeof(int)) + sizeof(int));
    if (!automaton) return NULL;
    automaton->program = program;
    automaton->reached = (size_t *)(automaton + 1);
    automaton->next = (int *)(automaton->reached + length);
    automaton->pending = automaton->next + length;
    for (int side = 0; side < INNER_EDGE; side++) automaton->idle[side] = UNKNOWN;
    find_starters(automaton);
    return automaton;
}

void __klc_free_automaton(struct automaton *automaton) {
    if (!automaton) return;
    free(automaton->states);
    free(automaton->rows);
    free(automaton->threads);
    free(automaton);
}

static bool make_room(struct automaton *automaton, int thread_count) {
    if (automaton->state_count == automaton->state_capacity) {
        int capacity = MAX(2 * automaton->state_capacity, 8);
        struct state *states = reallocarray(automaton->states, capacity, sizeof *states);
        if (states) automaton->states = states;
        transition *rows = states ? reallocarray(automaton->rows, capacity, ROW * sizeof *rows) : NULL;
        if (!rows) return false;
        automaton->rows = rows;
        automaton->state_capacity = capacity;
    }
    if (automaton->thread_count + thread_count >= automaton->thread_capacity) {
        int capacity = 2 * (automaton->thread_count + thread_count) + 8;
        int *threads = reallocarray(automaton->threads, capacity, sizeof *threads);
        if (!threads) return false;
        automaton->threads = threads;
        automaton->thread_capacity = capacity;
    }
    return true;
}

/* The transition to the state that is like `wanted` and whose threads are in `next`. */
static transition find_state(struct automaton *automaton, struct state wanted) {
    uint32_t hash = (wanted.known * 8 + wanted.before) * 2 + wanted.has_matched;
    for (int i = 0; i < wanted.count; i++) hash = hash * 0x9e3779b1 + automaton->next[i];
    size_t size = wanted.count * sizeof(int), bucket = (hash * 0x9e3779b1 >> 16) % BUCKETS;
    for (; automaton->buckets[bucket]; bucket = (bucket + 1) % BUCKETS) {
        int number = automaton->buckets[bucket] - 1;
        const struct state *state = &automaton->states[number];
        if (state->count == wanted.count && state->known == wanted.known && state->before == wanted.before &&
            state->has_matched == wanted.has_matched &&
            memcmp(automaton->threads + state->first, automaton->next, size) == 0)
            return number * ROW;
    }
    if (!make_room(automaton, wanted.count)) return FAILED;
    int number = automaton->state_count++;
    wanted.first = automaton->thread_count;
    wanted.at_end = UNKNOWN;
    automaton->states[number] = wanted;
    automaton->buckets[bucket] = number + 1;
    memcpy(automaton->threads + wanted.first, automaton->next, size);
    automaton->thread_count += wanted.count;
    for (int c = 0; c < ROW; c++) automaton->rows[number * ROW + c] = UNKNOWN;
    return number * ROW;
}

/* Runs one thread and those that it forks, up to and over the character `c`, which is WEOF at the end of the text.
 * Adds those that survive to `next`. Says whether one matched, which ends all that are less preferred. */
static bool advance(struct automaton *automaton, int start, enum side before, wint_t c, struct state *next) {
    const struct __klc_regex *program = automaton->program;
    int pending = 0;
    for (automaton->pending[pending++] = start; pending;) {
        int at = automaton->pending[--pending];
        if (automaton->reached[at] == automaton->round) continue;
        automaton->reached[at] = automaton->round;
        struct instruction instruction = program->code[at];
        int *top = automaton->pending + pending, target = at + instruction.operand;
        switch (instruction.operation) {
        case ACCEPT: return true;
        case SAVE: top[0] = at + 1, pending++; break;
        case JUMP: top[0] = target, pending++; break;
        case FORK: top[0] = target, top[1] = at + 1, pending += 2; break;
        case LOOP: top[0] = at + 1, top[1] = target, pending += 2; break;
        case ASSERTION:
            if (holds(program, instruction.operand, before, next->before)) top[0] = at + 1, pending++;
            break;
        default:
            if (c != WEOF && takes(program, instruction, c)) automaton->next[next->count++] = at + 1;
        }
    }
    return false;
}

/* Works out what `c` does to a state. Leaves the next one in `next`, and gives the transition's flags. */
static transition step(struct automaton *automaton, const struct state *state, wint_t c, struct state *next) {
    *next = (struct state){.before = c == WEOF ? EDGE : side_of(c), .has_matched = state->has_matched};
    transition flags = 0;
    automaton->round++;
    for (int i = 0; i < state->count && !flags; i++) {
        if (advance(automaton, automaton->threads[state->first + i], state->before, c, next))
            flags = i < state->known ? MATCHES | IS_EXACT : MATCHES;
        if (i < state->known) next->known = next->count;
    }
    if (!flags && !state->has_matched) {
        if (!next->count) flags = RESTARTS;
        if (advance(automaton, 0, state->before, c, next)) flags |= flags ? MATCHES | IS_EXACT : MATCHES;
        if (flags & RESTARTS) next->known = next->count;
    }
    if (flags & MATCHES) next->has_matched = true;
    if (!next->count && (next->has_matched || automaton->starter_count <= FEW_STARTERS)) flags |= PAUSES;
    return flags;
}

static NOINLINE transition work_out(struct automaton *automaton, transition from, wint_t c) {
    struct state next;
    transition flags = step(automaton, &automaton->states[from / ROW], c, &next);
    /* The idle states must always find room. */
    if (automaton->state_count >= MOST_STATES - INNER_EDGE || automaton->thread_count >= MOST_THREADS) {
        forget_states(automaton);
        return find_state(automaton, next) | flags;
    }
    transition to = find_state(automaton, next) | flags;
    if (to & FAILED) return to;
    size_t slot = (c + from / ROW * 97) % WIDE_CACHE;
    if (c < 0x80)
        automaton->rows[from + c] = to;
    else
        automaton->wide[slot].c = c, automaton->wide[slot].from = from, automaton->wide[slot].to = to;
    return to;
}

/* The transition for the character at `*p`, which it takes. */
static transition take_slowly(struct automaton *automaton, transition from, const char **p, const char *end) {
    wint_t c = next_of_text(automaton->program, p, end - *p);
    size_t slot = (c + from / ROW * 97) % WIDE_CACHE;
    bool is_cached = c >= 0x80 && automaton->wide[slot].c == c && automaton->wide[slot].from == from;
    return is_cached ? automaton->wide[slot].to : work_out(automaton, from, c);
}

static transition transition_at_end(struct automaton *automaton, transition from) {
    struct state *state = &automaton->states[from / ROW];
    if (state->at_end == UNKNOWN) state->at_end = step(automaton, state, WEOF, &(struct state){0});
    return state->at_end;
}

INLINE transition idle_state(struct automaton *automaton, const char *text, const char *p) {
    enum side before = EDGE;
    if (p > text) {
        unsigned char last = p[-1];
        before = last >= 0x80 ? side_before(automaton->program, text, p - text) : side_of(last);
    }
    if (automaton->idle[before] & (UNKNOWN | FAILED))
        automaton->idle[before] = find_state(automaton, (struct state){.before = before});
    return automaton->idle[before];
}

/* The first byte from `p` on that can start a match, or the end. */
static const char *skip(const struct automaton *automaton, const char *p, const char *end) {
    if (automaton->starter_count == 0) return end;
    if (automaton->starter_count == 1 && automaton->last_starter < 0x80)
        return memchr(p, automaton->last_starter, end - p) ?: end;
    const unsigned char *byte = (const unsigned char *)p;
    const bool *starts = automaton->starts;
    while (end - (const char *)byte >= 4 && !(starts[byte[0]] | starts[byte[1]] | starts[byte[2]] | starts[byte[3]]))
        byte += 4;
    while ((const char *)byte < end && !starts[*byte]) byte++;
    return (const char *)byte;
}

enum outcome __klc_run_automaton(struct automaton *automaton, const char *text, size_t length, size_t position,
                                 struct span *span) {
    const char *p = text + position, *end = text + length, *restart = p, *match_end = NULL;
    transition state = idle_state(automaton, text, p), next = state, last_match = 0;
    while (!(next & FAILED)) {
        const transition *rows = automaton->rows;
        for (; p < end && !((next = rows[state + (unsigned char)*p]) & (MATCHES | PAUSES | UNKNOWN)); p++) {
            restart = next & RESTARTS ? p : restart;
            state = next & -ROW;
        }
        const char *here = p;
        if (p == end) {
            next = transition_at_end(automaton, state);
        } else if (next & UNKNOWN) {
            const char *rest = p;
            next = take_slowly(automaton, state, &rest, end);
            p = rest;
        } else {
            p++;
        }
        state = next & -ROW;
        if (next & RESTARTS) restart = here;
        if (next & MATCHES) last_match = next, match_end = here;
        if (here == end || (last_match && (next & PAUSES || !span))) break;
        if (next & PAUSES && !(next & FAILED)) {
            p = skip(automaton, p, end);
            state = next = idle_state(automaton, text, p);
        }
    }
    if (next & FAILED) return OUT_OF_MEMORY;
    if (last_match && span) *span = (struct span){restart - text, match_end - text, last_match & IS_EXACT};
    return last_match ? MATCH : NO_MATCH;
}
