/* A compiled regular expression: a program for a machine that follows every alternative at once.
 * Thompson, "Regular expression search algorithm" (1968). */
#pragma once
#include "bracket.h"
#include <regex.h>
#include <wctype.h>

/* Flags beyond POSIX's. PERL_DIALECT is that of KL's std.regex: Perl's syntax, without what cannot be done in linear
 * time, and Perl's choice among matches, which is the first by preference rather than the longest. */
enum { PERL_DIALECT = 1 << 8, DOT_TAKES_NEWLINE = 1 << 9, ANCHORS_AT_LINES = 1 << 10 };

/* Errors beyond POSIX's, for what Perl's dialect refuses. */
enum { BAD_ESCAPE = 100, BAD_GROUP, BAD_NAME, BACKWARD_REFERENCE, LOOK_AROUND, SET_OPERATION };

enum operation {
    /* These take input. */
    CHARACTER,
    FOLDED_CHARACTER,
    ANY_BUT,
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
    unsigned style;
    bool refuses_newline;
    /* The answers for ASCII. */
    bool has[128];
};

struct __klc_regex {
    struct instruction *code;
    struct character_set *sets;
    int length, set_count, flags;
    /* Bit n is set if there is a \n. */
    unsigned referenced_groups;
    /* Where each group's name starts in the pattern, or 0. Perl's dialect only. */
    int *names;
    /* The sets point into this. */
    char pattern[];
};

/* As the operand of ANY_BUT: what it refuses. */
enum { REFUSES_ZERO = 1, REFUSES_NEWLINE = 2 };

static inline bool set_contains(const struct character_set *set, wint_t c) {
    return __klc_match_bracket(set->text, c, set->style).matches && !(c == '\n' && set->refuses_newline);
}

/* Whether an instruction that takes input takes this character. */
static inline bool takes(const struct __klc_regex *program, struct instruction instruction, wint_t c) {
    int operand = instruction.operand;
    switch (instruction.operation) {
    case CHARACTER: return c == (wint_t)operand;
    case FOLDED_CHARACTER: return towlower(c) == (wint_t)operand;
    case ANY_BUT: return !(c == 0 && operand & REFUSES_ZERO) && !(c == '\n' && operand & REFUSES_NEWLINE);
    case BRACKET: return c < 128 ? program->sets[operand].has[c] : set_contains(&program->sets[operand], c);
    default: return true;
    }
}

/* Takes one character of the text. To KL, a byte that is no part of a valid one is U+FFFD. */
static inline wint_t next_of_text(const struct __klc_regex *program, const char **p, size_t available) {
    const char *start = *p;
    wint_t c = next_character(p, available);
    return c >= 0x80 && *p == start + 1 && program->flags & PERL_DIALECT ? 0xfffd : c;
}

/* All that an assertion needs to know of what lies on one side of a position. An INNER_EDGE is an end of the text that
 * is not an end of a line. */
enum side { EDGE, NEWLINE, WORD, OTHER, INNER_EDGE };

static inline enum side side_of(wint_t c) { return c == '\n' ? NEWLINE : is_word_character(c) ? WORD : OTHER; }

/* What ends at `position`, which is not 0. */
static inline enum side side_before(const struct __klc_regex *program, const char *text, size_t position) {
    const char *end = text + position, *start = end - 1;
    while (start > text && end - start < 4 && is_continuation(*start)) start--;
    wint_t c = 0;
    while (start < end) c = next_of_text(program, &start, end - start);
    return side_of(c);
}

static inline bool holds(const struct __klc_regex *program, int assertion, enum side before, enum side after) {
    bool has_lines = program->flags & (REG_NEWLINE | PERL_DIALECT);
    switch (assertion) {
    case '^': return before == EDGE || (has_lines && before == NEWLINE);
    case '$': return after == EDGE || (has_lines && after == NEWLINE);
    case '`': return before == EDGE || before == INNER_EDGE;
    case '\'': return after == EDGE || after == INNER_EDGE;
    case '<': return before != WORD && after == WORD;
    case '>': return before == WORD && after != WORD;
    default: return ((before == WORD) != (after == WORD)) == (assertion == 'b');
    }
}

/* As regcomp, but it also says how far into the pattern it had come at an error. */
int __klc_compile_regex(regex_t *regex, const char *pattern, int flags, size_t *error_offset);
