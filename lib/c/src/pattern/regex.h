/* A compiled regular expression: a program for a machine that follows every alternative at once.
 * Thompson, "Regular expression search algorithm" (1968). */
#pragma once
#include "bracket.h"
#include <regex.h>

enum operation {
    /* These take input. */
    CHARACTER,
    ANY,
    BRACKET,
    BACK_REFERENCE,
    /* These do not. */
    ASSERTION,
    SAVE,
    JUMP,
    /* Both go on at the next instruction and at the target; they differ in which they prefer. */
    FORK,
    LOOP,
    ACCEPT,
};

struct instruction {
    enum operation operation;
    /* A character, a bracket's number, a group's number, the character that names an assertion, a slot to save the
     * position in, or a distance to jump. Distances let a piece of program be moved or copied as it is. */
    int operand;
};

struct character_set {
    /* What follows the [. */
    const char *text;
    /* The answers for ASCII. */
    bool has[128];
};

struct __klc_regex {
    struct instruction *code;
    struct character_set *sets;
    int length, set_count, flags;
    /* Bit n is set if there is a \n. */
    unsigned referenced_groups;
    /* The sets point into this. */
    char pattern[];
};

static inline bool set_contains(const struct character_set *set, wint_t c, int flags) {
    struct bracket bracket = __klc_match_bracket(set->text, c, flags & REG_ICASE ? BRACKET_FOLDS_CASE : 0);
    return bracket.matches && !(c == '\n' && bracket.is_negated && flags & REG_NEWLINE);
}
