/* Compiles POSIX's basic and extended regular expressions, with GNU's \w, \s, \b, \<, \>, \+, \? and \|,
 * and Perl's dialect. */
#include "regex.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

enum { LONGEST_PROGRAM = 1 << 18, DEEPEST_NESTING = 1000, UNBOUNDED = -1 };
/* Perl's dialect takes patterns from anywhere, so it is held to less. */
enum { PERL_LONGEST_PROGRAM = 1 << 15, PERL_MOST_GROUPS = 250, PERL_MOST_REPEATS = 1000 };

struct compiler {
    struct __klc_regex *program;
    const char *next;
    int capacity, group_count, depth, error;
    unsigned finished_groups;
    /* The program's, as the (?i) and its like that are in force have changed them. */
    int flags;
    const char *error_place;
};

static void reject(struct compiler *compiler, int error) {
    if (!compiler->error) compiler->error = error, compiler->error_place = compiler->next;
    compiler->next = "";
}

static bool is_perl(const struct compiler *compiler) { return compiler->flags & PERL_DIALECT; }

static bool reserve(struct compiler *compiler, int count) {
    struct __klc_regex *program = compiler->program;
    int needed = program->length + count;
    if (is_perl(compiler) && needed > PERL_LONGEST_PROGRAM) {
        reject(compiler, REG_ESPACE);
    } else if (needed > compiler->capacity) {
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

static bool is_extended(const struct compiler *compiler) { return compiler->flags & REG_EXTENDED; }

/* The length of an operator if it comes next. A basic expression puts a backslash before all but *. */
static int sees(const struct compiler *compiler, char operator) {
    if (is_extended(compiler) || operator== '*') return *compiler->next == operator;
    return compiler->next[0] == '\\' && compiler->next[1] == operator? 2 : 0;
}

static bool accept(struct compiler *compiler, char operator) {
    int length = sees(compiler, operator);
    compiler->next += length;
    return length;
}

/* Takes what follows a [, and gives its end. */
static const char *emit_set(struct compiler *compiler, const char *text) {
    struct __klc_regex *program = compiler->program;
    unsigned style = (is_perl(compiler) ? BRACKET_PERL : 0) | (compiler->flags & REG_ICASE ? BRACKET_FOLDS_CASE : 0);
    struct bracket bracket = __klc_match_bracket(text, 0, style);
    struct character_set *sets =
        bracket.error ? NULL : reallocarray(program->sets, program->set_count + 1, sizeof *sets);
    if (!sets) return reject(compiler, bracket.error ? bracket.error : REG_ESPACE), "";
    struct character_set *set = (program->sets = sets) + program->set_count;
    *set = (struct character_set){text, style, .refuses_newline = bracket.is_negated && compiler->flags & REG_NEWLINE};
    for (size_t c = 0; c < sizeof set->has; c++) set->has[c] = set_contains(set, c);
    emit(compiler, BRACKET, program->set_count++);
    return compiler->error ? "" : bracket.end;
}

static void emit_literal(struct compiler *compiler, wint_t c) {
    if (compiler->flags & REG_ICASE)
        emit(compiler, FOLDED_CHARACTER, towlower(c));
    else
        emit(compiler, CHARACTER, c);
}

static void emit_character(struct compiler *compiler) {
    emit_literal(compiler, next_of_text(compiler->program, &compiler->next, MB_LEN_MAX));
}

/* What `.` refuses. */
static int refused_by_dot(const struct compiler *compiler) {
    if (is_perl(compiler)) return compiler->flags & DOT_TAKES_NEWLINE ? 0 : REFUSES_NEWLINE;
    return REFUSES_ZERO | (compiler->flags & REG_NEWLINE ? REFUSES_NEWLINE : 0);
}

/* Takes what follows a backslash. Says whether it is something that can be repeated. */
static bool parse_perl_escape(struct compiler *compiler) {
    static const char classes[] = "dDsSwW", sets[][4] = {"\\d]", "\\D]", "\\s]", "\\S]", "\\w]", "\\W]"};
    const char *rest = compiler->next + 1;
    char letter = *compiler->next;
    if (!letter) return reject(compiler, REG_EESCAPE), false;
    if (strchr("bBAz", letter)) {
        compiler->next = rest;
        emit(compiler, ASSERTION, letter == 'A' ? '`' : letter == 'z' ? '\'' : letter);
        return false;
    }
    if (strchr(classes, letter)) {
        compiler->next = rest;
        emit_set(compiler, sets[strchr(classes, letter) - classes]);
        return true;
    }
    rest = compiler->next;
    wint_t c = __klc_parse_escaped_character(&rest);
    if (c == WEOF) return reject(compiler, letter >= '1' && letter <= '9' ? BACKWARD_REFERENCE : BAD_ESCAPE), false;
    compiler->next = rest;
    emit_literal(compiler, c);
    return true;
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

/* Takes what follows the (, up to and with the ). */
static void parse_enclosed(struct compiler *compiler) {
    int flags = compiler->flags;
    if (++compiler->depth > DEEPEST_NESTING) reject(compiler, REG_ESPACE);
    parse_alternatives(compiler);
    if (!accept(compiler, ')')) reject(compiler, REG_EPAREN);
    compiler->depth--;
    compiler->flags = flags;
}

static void parse_group(struct compiler *compiler) {
    int group = ++compiler->group_count;
    if (is_perl(compiler) && group > PERL_MOST_GROUPS) reject(compiler, REG_ESPACE);
    emit(compiler, SAVE, 2 * group);
    parse_enclosed(compiler);
    emit(compiler, SAVE, 2 * group + 1);
    if (group <= 9) compiler->finished_groups |= 1 << group;
}

/* Takes `name>` for the group that is about to start. */
static void parse_name(struct compiler *compiler) {
    struct __klc_regex *program = compiler->program;
    const char *name = compiler->next;
    size_t length = 0;
    while (name[length] == '_' || isalnum((unsigned char)name[length])) length++;
    if (!length || is_digit(*name) || name[length] != '>') return reject(compiler, BAD_NAME);
    if (!program->names) program->names = calloc(PERL_MOST_GROUPS + 1, sizeof *program->names);
    if (!program->names || compiler->group_count >= PERL_MOST_GROUPS) return reject(compiler, REG_ESPACE);
    for (int group = 1; group <= compiler->group_count; group++)
        if (program->names[group] && strncmp(program->pattern + program->names[group], name, length + 1) == 0)
            return reject(compiler, BAD_NAME);
    program->names[compiler->group_count + 1] = name - program->pattern;
    compiler->next += length + 1;
}

/* flags: {i | m | s} [- {i | m | s}] */
static void parse_flags(struct compiler *compiler) {
    for (bool is_on = true;; compiler->next++) {
        char letter = *compiler->next;
        int flag = letter == 'i' ? REG_ICASE : letter == 'm' ? ANCHORS_AT_LINES : letter == 's' ? DOT_TAKES_NEWLINE : 0;
        if (letter == '-' && is_on)
            is_on = false;
        else if (flag)
            compiler->flags = is_on ? compiler->flags | flag : compiler->flags & ~flag;
        else
            return;
    }
}

/* Takes what follows (?. Says whether it is something that can be repeated.
 * extension: [P] < name > alternatives ) | flags : alternatives ) | flags ) */
static bool parse_extension(struct compiler *compiler) {
    const char *kind = compiler->next + (*compiler->next == '<');
    if (*kind == '=' || *kind == '!') return reject(compiler, LOOK_AROUND), false;
    if (compiler->next[0] == 'P' && compiler->next[1] == '<') compiler->next++;
    if (accept(compiler, '<')) return parse_name(compiler), parse_group(compiler), true;
    int outer_flags = compiler->flags;
    parse_flags(compiler);
    if (accept(compiler, ')')) return false;
    if (!accept(compiler, ':')) reject(compiler, BAD_GROUP);
    parse_enclosed(compiler);
    compiler->flags = outer_flags;
    return true;
}

static bool ends_branch(const struct compiler *compiler) {
    return !*compiler->next || sees(compiler, '|') ||
           (sees(compiler, ')') && (compiler->depth || !is_extended(compiler) || is_perl(compiler)));
}

/* atom: ( alternatives ) | bracket | . | ^ | $ | \ character | character
 * Says whether it is something that can be repeated. */
static bool parse_atom(struct compiler *compiler, bool is_first) {
    if (accept(compiler, '(')) {
        if (is_perl(compiler) && accept(compiler, '?')) return parse_extension(compiler);
        return parse_group(compiler), true;
    }
    if (sees(compiler, '{') || (is_extended(compiler) && strchr("*+?", *compiler->next)))
        return reject(compiler, REG_BADRPT), false;
    char c = *compiler->next++;
    /* In a basic expression, ^ and $ are anchors only at the ends of a branch. */
    if ((c == '^' && (is_extended(compiler) || is_first)) ||
        (c == '$' && (is_extended(compiler) || ends_branch(compiler)))) {
        bool is_for_whole_text = is_perl(compiler) && !(compiler->flags & ANCHORS_AT_LINES);
        emit(compiler, ASSERTION, !is_for_whole_text ? c : c == '^' ? '`' : '\'');
        return false;
    }
    switch (c) {
    case '\\': return is_perl(compiler) ? parse_perl_escape(compiler) : parse_escape(compiler);
    case '[': compiler->next = emit_set(compiler, compiler->next); break;
    case '.': emit(compiler, ANY_BUT, refused_by_dot(compiler)); break;
    default: compiler->next--, emit_character(compiler);
    }
    return true;
}

/* Makes the program from `start` on run between `least` and `most` times: x{2,4} is xx(x(x)?)? and x{2,} is xx+.
 * In Perl's dialect it takes any ? that follows, which makes it prefer fewer. */
static void repeat(struct compiler *compiler, int start, int least, int most) {
    bool is_lazy = is_perl(compiler) && accept(compiler, '?');
    enum operation go_back = is_lazy ? FORK : LOOP, go_past = is_lazy ? LOOP : FORK;
    int length = here(compiler) - start, required = MAX(least, 1);
    if (most == 0) {
        compiler->program->length = start;
        return;
    }
    for (int i = 1; i < required; i++) emit_copy(compiler, start, length);
    if (most == UNBOUNDED) emit(compiler, go_back, -length);
    for (int left = most - required; left > 0 && !compiler->error; left--) {
        emit(compiler, go_past, (int)MIN((long)left * (length + 1), LONGEST_PROGRAM));
        emit_copy(compiler, start, length);
    }
    if (least == 0) insert(compiler, start, go_past, here(compiler) - start + 1);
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
    if (is_perl(compiler) && MAX(least, most) > PERL_MOST_REPEATS) reject(compiler, REG_ESPACE);
    repeat(compiler, start, least, most);
}

/* piece: atom {* | + | ? | interval} */
static void parse_piece(struct compiler *compiler, bool is_first) {
    int start = here(compiler);
    if (!parse_atom(compiler, is_first)) return;
    /* To Perl, a second operator would mean something else. */
    do {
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
    } while (!is_perl(compiler));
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

int __klc_compile_regex(regex_t *regex, const char *pattern, int flags, size_t *error_offset) {
    struct __klc_regex *program = regex->__program = malloc(sizeof *program + strlen(pattern) + 1);
    if (!program) return REG_ESPACE;
    *program = (struct __klc_regex){.flags = flags};
    struct compiler compiler = {.program = program, .next = strcpy(program->pattern, pattern), .flags = flags};
    parse_alternatives(&compiler);
    if (*compiler.next) reject(&compiler, REG_EPAREN);
    emit(&compiler, ACCEPT, 0);
    regex->re_nsub = compiler.group_count;
    if (!compiler.error) return 0;
    *error_offset = MIN((size_t)(compiler.error_place - program->pattern), strlen(pattern));
    regfree(regex);
    return compiler.error;
}

int regcomp(regex_t *regex, const char *pattern, int flags) {
    return __klc_compile_regex(regex, pattern, flags & (PERL_DIALECT - 1), &(size_t){0});
}

void regfree(regex_t *regex) {
    if (!regex->__program) return;
    free(regex->__program->code);
    free(regex->__program->sets);
    free(regex->__program->names);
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
