/* Compiles POSIX's basic and extended regular expressions, with GNU's \w, \s, \b, \<, \>, \+, \? and \|. */
#include "regex.h"
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

enum { LONGEST_PROGRAM = 1 << 18, DEEPEST_NESTING = 1000, UNBOUNDED = -1 };

struct compiler {
    struct __klc_regex *program;
    const char *next;
    int capacity, group_count, depth, error;
    unsigned finished_groups;
};

static void reject(struct compiler *compiler, int error) {
    if (!compiler->error) compiler->error = error;
    compiler->next = "";
}

static bool reserve(struct compiler *compiler, int count) {
    struct __klc_regex *program = compiler->program;
    int needed = program->length + count;
    if (needed > compiler->capacity) {
        void *grown = needed > LONGEST_PROGRAM ? NULL : reallocarray(program->code, 2 * needed, sizeof *program->code);
        if (grown)
            program->code = grown, compiler->capacity = 2 * needed;
        else
            reject(compiler, REG_ESPACE);
    }
    return !compiler->error;
}

static int here(const struct compiler *compiler) { return compiler->program->length; }

static void insert(struct compiler *compiler, int at, enum operation operation, int operand) {
    if (!reserve(compiler, 1)) return;
    struct instruction *code = compiler->program->code;
    memmove(code + at + 1, code + at, (compiler->program->length++ - at) * sizeof *code);
    code[at] = (struct instruction){operation, operand};
}

static void emit(struct compiler *compiler, enum operation operation, int operand) {
    insert(compiler, here(compiler), operation, operand);
}

static void emit_copy(struct compiler *compiler, int start, int length) {
    if (!reserve(compiler, length)) return;
    struct instruction *code = compiler->program->code;
    memcpy(code + here(compiler), code + start, length * sizeof *code);
    compiler->program->length += length;
}

static bool is_extended(const struct compiler *compiler) { return compiler->program->flags & REG_EXTENDED; }

/* The length of an operator if it comes next. A basic expression puts a backslash before all but *. */
static int sees(const struct compiler *compiler, char operator) {
    if (is_extended(compiler) || operator == '*') return *compiler->next == operator;
    return compiler->next[0] == '\\' && compiler->next[1] == operator ? 2 : 0;
}

static bool accept(struct compiler *compiler, char operator) {
    int length = sees(compiler, operator);
    compiler->next += length;
    return length;
}

/* Takes what follows a [, and gives its end. */
static const char *emit_set(struct compiler *compiler, const char *text) {
    struct __klc_regex *program = compiler->program;
    struct bracket bracket = __klc_match_bracket(text, 0, 0);
    struct character_set *sets =
        bracket.error ? NULL : reallocarray(program->sets, program->set_count + 1, sizeof *sets);
    if (!sets) return reject(compiler, bracket.error ? bracket.error : REG_ESPACE), "";
    struct character_set *set = (program->sets = sets) + program->set_count;
    set->text = text;
    for (size_t c = 0; c < sizeof set->has; c++) set->has[c] = set_contains(set, c, program->flags);
    emit(compiler, BRACKET, program->set_count++);
    return compiler->error ? "" : bracket.end;
}

static void emit_character(struct compiler *compiler) {
    wint_t c = next_character(&compiler->next, MB_LEN_MAX);
    emit(compiler, CHARACTER, compiler->program->flags & REG_ICASE ? towlower(c) : c);
}

/* Takes what follows a backslash. Says whether it is something that can be repeated. */
static bool parse_escape(struct compiler *compiler) {
    char letter = *compiler->next;
    if (!letter) {
        reject(compiler, REG_EESCAPE);
    } else if (strchr("bB<>`'", letter)) {
        compiler->next++;
        emit(compiler, ASSERTION, letter);
        return false;
    } else if (strchr("wWsS", letter)) {
        compiler->next++;
        emit_set(compiler, (to_lower(letter) == 'w' ? "^_[:alnum:]]" : "^[:space:]]") + (letter >= 'a'));
    } else if (is_digit(letter) && letter != '0') {
        compiler->next++;
        if (!(compiler->finished_groups >> (letter - '0') & 1)) reject(compiler, REG_ESUBREG);
        compiler->program->referenced_groups |= 1 << (letter - '0');
        emit(compiler, BACK_REFERENCE, letter - '0');
    } else {
        emit_character(compiler);
    }
    return true;
}

static void parse_alternatives(struct compiler *compiler);

static void parse_group(struct compiler *compiler) {
    int group = ++compiler->group_count;
    if (++compiler->depth > DEEPEST_NESTING) reject(compiler, REG_ESPACE);
    emit(compiler, SAVE, 2 * group);
    parse_alternatives(compiler);
    emit(compiler, SAVE, 2 * group + 1);
    if (!accept(compiler, ')')) reject(compiler, REG_EPAREN);
    if (group <= 9) compiler->finished_groups |= 1 << group;
    compiler->depth--;
}

static bool ends_branch(const struct compiler *compiler) {
    return !*compiler->next || sees(compiler, '|') ||
           (sees(compiler, ')') && (compiler->depth || !is_extended(compiler)));
}

/* atom: ( alternatives ) | bracket | . | ^ | $ | \ character | character
 * Says whether it is something that can be repeated. */
static bool parse_atom(struct compiler *compiler, bool is_first) {
    if (accept(compiler, '(')) return parse_group(compiler), true;
    if (sees(compiler, '{') || (is_extended(compiler) && strchr("*+?", *compiler->next)))
        return reject(compiler, REG_BADRPT), false;
    char c = *compiler->next++;
    /* In a basic expression, ^ and $ are anchors only at the ends of a branch. */
    if ((c == '^' && (is_extended(compiler) || is_first)) ||
        (c == '$' && (is_extended(compiler) || ends_branch(compiler)))) {
        emit(compiler, ASSERTION, c);
        return false;
    }
    switch (c) {
    case '\\': return parse_escape(compiler);
    case '[': compiler->next = emit_set(compiler, compiler->next); break;
    case '.': emit(compiler, ANY, 0); break;
    default: compiler->next--, emit_character(compiler);
    }
    return true;
}

/* Makes the program from `start` on run between `least` and `most` times: x{2,4} is xx(x(x)?)? and x{2,} is xx+. */
static void repeat(struct compiler *compiler, int start, int least, int most) {
    int length = here(compiler) - start, required = MAX(least, 1);
    if (most == 0) {
        compiler->program->length = start;
        return;
    }
    for (int i = 1; i < required; i++) emit_copy(compiler, start, length);
    if (most == UNBOUNDED) emit(compiler, LOOP, -length);
    for (int left = most - required; left > 0 && !compiler->error; left--) {
        emit(compiler, FORK, (int)MIN((long)left * (length + 1), LONGEST_PROGRAM));
        emit_copy(compiler, start, length);
    }
    if (least == 0) insert(compiler, start, FORK, here(compiler) - start + 1);
}

static int parse_count(struct compiler *compiler, int absent) {
    if (!is_digit(*compiler->next)) return absent;
    long count = strtol(compiler->next, (char **)&compiler->next, 10);
    return (int)MIN(count, RE_DUP_MAX + 1);
}

/* interval: { [count] [, [count]] } */
static void parse_interval(struct compiler *compiler, int start) {
    bool is_empty = !is_digit(*compiler->next) && *compiler->next != ',';
    int least = parse_count(compiler, 0), most = least;
    if (*compiler->next == ',') compiler->next++, most = parse_count(compiler, UNBOUNDED);
    if (!accept(compiler, '}')) reject(compiler, strchr(compiler->next, '}') ? REG_BADBR : REG_EBRACE);
    if (is_empty || MAX(least, most) > RE_DUP_MAX || (most != UNBOUNDED && most < least)) reject(compiler, REG_BADBR);
    repeat(compiler, start, least, most);
}

/* piece: atom {* | + | ? | interval} */
static void parse_piece(struct compiler *compiler, bool is_first) {
    int start = here(compiler);
    if (!parse_atom(compiler, is_first)) return;
    for (;;) {
        if (accept(compiler, '*'))
            repeat(compiler, start, 0, UNBOUNDED);
        else if (accept(compiler, '+'))
            repeat(compiler, start, 1, UNBOUNDED);
        else if (accept(compiler, '?'))
            repeat(compiler, start, 0, 1);
        else if (accept(compiler, '{'))
            parse_interval(compiler, start);
        else
            return;
    }
}

/* alternatives: {piece} {| {piece}} */
static void parse_alternatives(struct compiler *compiler) {
    /* Each jump to the end holds the place of the one before, until the end is known. */
    int last_jump = -1;
    for (;;) {
        int start = here(compiler);
        for (bool is_first = true; !ends_branch(compiler); is_first = false) parse_piece(compiler, is_first);
        if (!accept(compiler, '|')) break;
        insert(compiler, start, FORK, here(compiler) - start + 2);
        emit(compiler, JUMP, last_jump);
        last_jump = here(compiler) - 1;
    }
    while (last_jump >= 0 && !compiler->error) {
        int *operand = &compiler->program->code[last_jump].operand, earlier = *operand;
        *operand = here(compiler) - last_jump;
        last_jump = earlier;
    }
}

int regcomp(regex_t *regex, const char *pattern, int flags) {
    struct __klc_regex *program = regex->__program = malloc(sizeof *program + strlen(pattern) + 1);
    if (!program) return REG_ESPACE;
    *program = (struct __klc_regex){.flags = flags};
    struct compiler compiler = {.program = program, .next = strcpy(program->pattern, pattern)};
    parse_alternatives(&compiler);
    if (*compiler.next) reject(&compiler, REG_EPAREN);
    emit(&compiler, ACCEPT, 0);
    regex->re_nsub = compiler.group_count;
    if (compiler.error) regfree(regex);
    return compiler.error;
}

void regfree(regex_t *regex) {
    if (!regex->__program) return;
    free(regex->__program->code);
    free(regex->__program->sets);
    free(regex->__program);
    regex->__program = NULL;
}

size_t regerror(int error, const regex_t *regex, char *buffer, size_t size) {
    (void)regex;
    static const char *const messages[] = {
        [REG_NOERROR] = "Success",
        [REG_NOMATCH] = "No match",
        [REG_BADPAT] = "Invalid regular expression",
        [REG_ECOLLATE] = "Invalid collating element",
        [REG_ECTYPE] = "Unknown character class",
        [REG_EESCAPE] = "Trailing backslash",
        [REG_ESUBREG] = "Invalid back reference",
        [REG_EBRACK] = "Unmatched [",
        [REG_EPAREN] = "Unmatched parenthesis",
        [REG_EBRACE] = "Unmatched {",
        [REG_BADBR] = "Invalid count between { and }",
        [REG_ERANGE] = "Invalid range end",
        [REG_ESPACE] = "Expression too large",
        [REG_BADRPT] = "Nothing to repeat",
    };
    return strlcpy(buffer, (unsigned)error < COUNT_OF(messages) ? messages[error] : "Unknown error", size) + 1;
}
