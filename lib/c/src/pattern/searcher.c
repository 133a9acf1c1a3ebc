/* What KL's std.regex calls: a program in Perl's dialect, with all that searching for it needs. One thread uses it.
 *
 * The automaton finds the match. If groups are wanted too, a short match is then retraced by backtracking, which marks
 * where it has been and so stays linear, and a long one by regexec. */
#include "automaton.h"
#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* The most pairs of an instruction and a position that backtracking keeps marks for. */
enum { MOST_MARKS = 1 << 17 };

/* An alternative to try later or, if `at` is negative, a slot to restore: that numbered `~at`. */
struct choice {
    int at, position;
};

struct searcher {
    regex_t regex;
    /* KL's strings are UTF-8, whatever the locale of any C beside it. */
    locale_t utf8;
    struct automaton *automaton;
    struct choice *choices;
    size_t choice_capacity;
    uint64_t marks[MOST_MARKS / 64];
};

void __klc_free_searcher(struct searcher *searcher) {
    __klc_free_automaton(searcher->automaton);
    regfree(&searcher->regex);
    freelocale(searcher->utf8);
    free(searcher->choices);
    free(searcher);
}

/* Gives NULL, an error, and how far into the pattern that lies. */
struct searcher *__klc_new_searcher(const char *pattern, int *error, size_t *error_offset) {
    struct searcher *searcher = malloc(sizeof *searcher);
    *error = REG_ESPACE, *error_offset = 0;
    if (!searcher) return NULL;
    memset(searcher, 0, offsetof(struct searcher, marks));
    searcher->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t outer = uselocale(searcher->utf8);
    int result = __klc_compile_regex(&searcher->regex, pattern, REG_EXTENDED | PERL_DIALECT, error_offset);
    if (result)
        *error = result;
    else
        searcher->automaton = __klc_new_automaton(searcher->regex.__program);
    uselocale(outer);
    if (searcher->automaton) return searcher;
    __klc_free_searcher(searcher);
    return NULL;
}

size_t __klc_group_count(const struct searcher *searcher) { return searcher->regex.re_nsub; }

/* Where a group's name starts in the pattern, or 0. A > ends it. */
int __klc_group_name(const struct searcher *searcher, size_t group) {
    const int *names = searcher->regex.__program->names;
    return names ? names[group] : 0;
}

struct trail {
    struct searcher *searcher;
    const char *text;
    /* The match lies within `start..end`. */
    int length, start, end;
    int *slots, slot_count;
};

static bool holds_at(const struct trail *trail, int assertion, int position) {
    const struct __klc_regex *program = trail->searcher->regex.__program;
    const char *p = trail->text + position;
    enum side before = position ? side_before(program, trail->text, position) : EDGE;
    enum side after = position < trail->length ? side_of(next_of_text(program, &p, trail->length - position)) : EDGE;
    return holds(program, assertion, before, after);
}

/* Tries each way through the program from `position`, the preferred first, and says whether one matches. A fork that
 * was reached at the same position before has nothing new to offer. */
static bool backtrack(const struct trail *trail, int position) {
    const struct __klc_regex *program = trail->searcher->regex.__program;
    const struct instruction *code = program->code;
    struct choice *bottom = trail->searcher->choices, *top = bottom;
    uint64_t *marks = trail->searcher->marks;
    int *slots = trail->slots;
    for (int at = 0;;) {
        int operand = code[at].operand;
        switch (code[at].operation) {
        case ACCEPT: return true;
        case JUMP: at += operand; continue;
        case ASSERTION:
            at++;
            if (holds_at(trail, operand, position)) continue;
            break;
        case SAVE:
        case FORK:
        case LOOP: {
            size_t mark = (size_t)(position - trail->start) * program->length + at;
            if (marks[mark / 64] >> mark % 64 & 1) break;
            marks[mark / 64] |= (uint64_t)1 << mark % 64;
            if (code[at].operation == LOOP) {
                *top++ = (struct choice){at + 1, position};
                at += operand;
                continue;
            }
            if (code[at].operation == FORK) {
                *top++ = (struct choice){at + operand, position};
            } else if (operand < trail->slot_count) {
                *top++ = (struct choice){~operand, slots[operand]};
                slots[operand] = position;
            }
            at++;
            continue;
        }
        default: {
            if (position >= trail->end) break;
            wint_t c = (unsigned char)trail->text[position++];
            if (c >= 0x80) {
                const char *p = trail->text + position - 1;
                c = next_of_text(program, &p, trail->length - position + 1);
                position = p - trail->text;
            }
            if (takes(program, code[at++], c)) continue;
        }
        }
        for (; top > bottom && top[-1].at < 0; top--) slots[~top[-1].at] = top[-1].position;
        if (top == bottom) return false;
        top--;
        at = top->at, position = top->position;
    }
}

static enum outcome retrace_by_backtracking(const struct trail *trail, size_t mark_count) {
    struct searcher *searcher = trail->searcher;
    /* Each choice has a mark of its own. */
    if (searcher->choice_capacity < mark_count) {
        free(searcher->choices);
        searcher->choices = malloc(2 * mark_count * sizeof(struct choice));
        searcher->choice_capacity = searcher->choices ? 2 * mark_count : 0;
        if (!searcher->choices) return OUT_OF_MEMORY;
    }
    memset(searcher->marks, 0, (mark_count + 63) / 64 * 8);
    memset(trail->slots, -1, trail->slot_count * sizeof(int));
    const char *p = trail->text + trail->start;
    while (!backtrack(trail, p - trail->text)) {
        if (p >= trail->text + trail->end) return NO_MATCH;
        next_character(&p, trail->text + trail->length - p);
    }
    trail->slots[0] = p - trail->text, trail->slots[1] = trail->end;
    return MATCH;
}

static enum outcome retrace(const struct trail *trail) {
    const regex_t *regex = &trail->searcher->regex;
    size_t mark_count = ((size_t)trail->end - trail->start + 1) * regex->__program->length;
    if (mark_count <= MOST_MARKS) return retrace_by_backtracking(trail, mark_count);
    trail->slots[0] = trail->start, trail->slots[1] = trail->length;
    int result = regexec(regex, trail->text, trail->slot_count / 2, (regmatch_t *)trail->slots, REG_STARTEND);
    return result == 0 ? MATCH : result == REG_NOMATCH ? NO_MATCH : OUT_OF_MEMORY;
}

/* Finds the first match from `position` on, and fills in the start and end of its first `count` groups: -1 for one that
 * took no part. Group 0 is the whole. `length` is below INT_MAX. */
enum outcome __klc_search(struct searcher *searcher, const char *text, size_t length, size_t position, int *slots,
                          size_t count) {
    locale_t outer = uselocale(searcher->utf8);
    struct span span;
    enum outcome outcome = __klc_run_automaton(searcher->automaton, text, length, position, count ? &span : NULL);
    if (outcome == MATCH && count == 1 && span.is_exact)
        slots[0] = span.start, slots[1] = span.end;
    else if (outcome == MATCH && count)
        outcome = retrace(&(struct trail){searcher, text, length, span.start, span.end, slots, 2 * count});
    uselocale(outer);
    return outcome;
}

const char *__klc_describe_regex_error(int error) {
    switch (error) {
    case REG_ECTYPE: return "there is no such class";
    case REG_EESCAPE: return "the pattern ends in a backslash";
    case REG_EBRACK: return "a `[` is not closed";
    case REG_EPAREN: return "the parentheses do not pair up";
    case REG_EBRACE: return "a `{` is not closed; write `\\{` for the character";
    case REG_BADBR: return "braces hold `n`, `n,` or `n,m`; write `\\{` for the character";
    case REG_ERANGE: return "a range must go up from one character to another";
    case REG_BADRPT: return "there is nothing to repeat";
    case BAD_ESCAPE: return "that escape is not supported";
    case BAD_GROUP: return "`(?` takes `:`, `<name>`, or the flags `i`, `m` and `s`";
    case BAD_NAME: return "a group's name must be an identifier that no other group has";
    case BACKWARD_REFERENCE: return "back references are not supported";
    case LOOK_AROUND: return "look-ahead and look-behind are not supported";
    case SET_OPERATION: return "`&&` and `~~` are not supported within brackets";
    default: return "the pattern is too large";
    }
}
