/* A deterministic automaton for a program in Perl's dialect, whose states are made as the text calls for them.
 * Cox, "Regular expression matching in the wild" (2010). */
#pragma once
#include "regex.h"

struct automaton;

/* The first match ends at `end`. It starts at `start` if `is_exact`, and otherwise there or later. */
struct span {
    size_t start, end;
    bool is_exact;
};

enum outcome { NO_MATCH, MATCH, OUT_OF_MEMORY };

/* Gives NULL if there is no memory. */
struct automaton *__klc_new_automaton(const struct __klc_regex *program);
void __klc_free_automaton(struct automaton *automaton);

/* Searches from `position` on. Without a `span` to fill in, it stops as soon as there is sure to be a match. */
enum outcome __klc_run_automaton(struct automaton *automaton, const char *text, size_t length, size_t position,
                                 struct span *span);
