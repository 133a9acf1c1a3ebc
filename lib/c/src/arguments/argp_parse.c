/* argp_parse (the GNU C Library's manual, "Parsing Program Options with Argp").
 *
 * It does not use getopt, whose state is global: a parser may start another parse, and may move `state->next`. */
#include "argp.h"
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>

WEAK const char *argp_program_version, *argp_program_bug_address;
WEAK void (*argp_program_version_hook)(FILE *, struct argp_state *);
WEAK error_t argp_err_exit_status = EX_USAGE;

/* One parser of the tree. They are listed with each before its children. */
struct group {
    const struct argp *argp;
    /* Its place among its parent's child inputs. */
    void **given;
    void *input, **child_inputs, *hook;
    unsigned operand_count;
};

struct parse {
    struct argp_state state;
    struct group *groups;
    int group_count;
    void **spare_inputs;
    /* Operands that have been passed over in the search for options. They move to the end of the words. */
    int first_skipped, end_skipped;
    /* What is left of a word such as -abc. */
    char *letters;
    bool has_only_operands;
};

/* An option as it was named, and the one for which that is an alias. */
struct match {
    struct group *group;
    const struct argp_option *named, *real;
};

/* The first is no error that a parser gives: no word is left that anything takes. */
enum { NO_MORE = INT_MIN, USAGE_KEY = -3 };

static int count_parsers(const struct argp *argp) {
    int count = 1;
    for (const struct argp_child *child = argp->children; child && child->argp; child++)
        count += count_parsers(child->argp);
    return count;
}

static void add_groups(struct parse *parse, const struct argp *argp, void **given) {
    int children = 0;
    while (argp->children && argp->children[children].argp) children++;
    void **inputs = children ? parse->spare_inputs : NULL;
    parse->spare_inputs += children;
    parse->groups[parse->group_count++] = (struct group){argp, given, .child_inputs = inputs};
    for (int i = 0; i < children; i++) add_groups(parse, argp->children[i].argp, &inputs[i]);
}

void *__klc_argp_input(const struct argp *argp, const struct argp_state *state) {
    struct parse *parse = state ? state->pstate : NULL;
    for (int i = 0; parse && i < parse->group_count; i++)
        if (parse->groups[i].argp == argp) return parse->groups[i].input;
    return NULL;
}

static error_t tell(struct parse *parse, struct group *group, int key, char *argument) {
    struct argp_state *state = &parse->state;
    if (!group->argp->parser) return ARGP_ERR_UNKNOWN;
    state->input = group->input;
    state->child_inputs = group->child_inputs;
    state->hook = group->hook;
    state->arg_num = group->operand_count;
    error_t error = group->argp->parser(key, argument, state);
    group->hook = state->hook;
    return error;
}

/* Tells each parser in turn of an event, until one fails. */
static error_t announce(struct parse *parse, int key) {
    bool children_first = key == ARGP_KEY_END || key == ARGP_KEY_SUCCESS || key == ARGP_KEY_FINI;
    bool cannot_fail = key == ARGP_KEY_ERROR || key == ARGP_KEY_FINI;
    for (int i = 0; i < parse->group_count; i++) {
        struct group *group = &parse->groups[children_first ? parse->group_count - 1 - i : i];
        if (key == ARGP_KEY_INIT) {
            group->input = *group->given;
            if (!group->argp->parser && group->child_inputs) group->child_inputs[0] = group->input;
        }
        error_t error = key == ARGP_KEY_NO_ARGS && group->operand_count ? 0 : tell(parse, group, key, NULL);
        if (error && error != ARGP_ERR_UNKNOWN && !cannot_fail) return error;
    }
    return 0;
}

__KLC_PRINTF(2, 3) static error_t complain(const struct argp_state *state, const char *format, ...) {
    if (state->flags & ARGP_NO_ERRS) return ARGP_ERR_UNKNOWN;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", state->argv[0]);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return ARGP_ERR_UNKNOWN;
}

static int key_of(struct match match) { return match.named->key ? match.named->key : match.real->key; }

/* Finds the option with this letter or, for the letter 0, one whose name starts so. Gives how many there are. */
static int find_option(struct parse *parse, int letter, const char *name, size_t length, struct match *found) {
    int count = 0;
    for (struct group *group = parse->groups; group < parse->groups + parse->group_count; group++) {
        struct match match = {group, group->argp->options, group->argp->options};
        for (; !is_last_option(match.named); match.named++) {
            const struct argp_option *option = match.named;
            if (!(option->flags & OPTION_ALIAS)) match.real = option;
            if (match.real->flags & OPTION_DOC) continue;
            if (letter ? !has_letter(option) || option->key != letter
                       : !option->name || strncmp(option->name, name, length) != 0)
                continue;
            if (letter || !option->name[length]) return *found = match, 1;
            if (!count || found->group != group || key_of(*found) != key_of(match)) count++;
            *found = match;
        }
    }
    return count;
}

static bool needs_argument(struct match match) { return match.real->arg && !(match.real->flags & OPTION_ARG_OPTIONAL); }

static error_t take_option(struct parse *parse, struct match match, char *argument) {
    error_t error = tell(parse, match.group, key_of(match), argument);
    if (error == ARGP_ERR_UNKNOWN) argp_error(&parse->state, "an option is listed, but its parser does not know it");
    return error;
}

static error_t take_letter(struct parse *parse) {
    struct argp_state *state = &parse->state;
    struct match match;
    char letter = *parse->letters++, *rest = *parse->letters ? parse->letters : NULL;
    bool is_known = find_option(parse, letter, NULL, 0, &match);
    if (!rest || (is_known && match.real->arg)) parse->letters = NULL, state->next++;
    if (!is_known) return complain(state, "invalid option -- '%c'", letter);
    if (!rest && needs_argument(match)) {
        if (state->next >= state->argc) return complain(state, "option requires an argument -- '%c'", letter);
        rest = state->argv[state->next++];
    }
    return take_option(parse, match, match.real->arg ? rest : NULL);
}

static error_t take_dashed_word(struct parse *parse) {
    struct argp_state *state = &parse->state;
    char *word = state->argv[state->next];
    int dashes = word[1] == '-' ? 2 : 1;
    char *name = word + dashes, *end = strchrnul(name, '='), *argument = *end ? end + 1 : NULL;
    struct match match;
    bool may_be_letters =
        dashes == 1 && (!(state->flags & ARGP_LONG_ONLY) || find_option(parse, *name, NULL, 0, &match));
    int count = find_option(parse, 0, name, end - name, &match);
    if (may_be_letters && (!(state->flags & ARGP_LONG_ONLY) || !name[1] || !count)) {
        parse->letters = name;
        return take_letter(parse);
    }
    state->next++;
    if (count != 1) return complain(state, count ? "option '%s' is ambiguous" : "unrecognized option '%s'", word);
    if (argument && !match.real->arg)
        return complain(state, "option '%.*s%s' doesn't allow an argument", dashes, word, match.named->name);
    if (!argument && needs_argument(match)) {
        if (state->next >= state->argc)
            return complain(state, "option '%.*s%s' requires an argument", dashes, word, match.named->name);
        argument = state->argv[state->next++];
    }
    return take_option(parse, match, argument);
}

/* Offers the next word to each parser, alone and then with all the rest. */
static error_t take_operand(struct parse *parse) {
    struct argp_state *state = &parse->state;
    int index = state->next;
    if (index >= state->argc || state->flags & ARGP_NO_ARGS) return NO_MORE;
    for (struct group *group = parse->groups; group < parse->groups + parse->group_count; group++) {
        state->next = index + 1;
        error_t error = tell(parse, group, ARGP_KEY_ARG, state->argv[index]);
        if (error == ARGP_ERR_UNKNOWN) {
            state->next = index;
            error = tell(parse, group, ARGP_KEY_ARGS, NULL);
            if (!error) state->next = state->argc;
        }
        if (error == ARGP_ERR_UNKNOWN) continue;
        if (state->next > index)
            group->operand_count += state->next - index;
        else
            /* The parser has rewritten the word, perhaps as an option. */
            parse->has_only_operands = false;
        return error;
    }
    return NO_MORE;
}

/* Moves the words that have been taken in front of the skipped operands. */
static void gather_operands(struct parse *parse) {
    char **words = parse->state.argv;
    int next = parse->state.next;
    if (parse->first_skipped == parse->end_skipped || parse->end_skipped > next)
        parse->first_skipped = parse->end_skipped = next;
    for (; parse->end_skipped < next; parse->first_skipped++, parse->end_skipped++) {
        char *taken = words[parse->end_skipped], **first = words + parse->first_skipped;
        memmove(first + 1, first, (parse->end_skipped - parse->first_skipped) * sizeof *words);
        *first = taken;
    }
}

static bool is_operand(const char *word) { return word[0] != '-' || !word[1]; }

static error_t take_next(struct parse *parse) {
    struct argp_state *state = &parse->state;
    if (parse->letters) return take_letter(parse);
    if (parse->has_only_operands) return take_operand(parse);
    gather_operands(parse);
    if (!(state->flags & (ARGP_IN_ORDER | ARGP_NO_ARGS)) && !getenv("POSIXLY_CORRECT")) {
        while (state->next < state->argc && is_operand(state->argv[state->next])) state->next++;
        parse->end_skipped = state->next;
    }
    if (state->next < state->argc) {
        char *word = state->argv[state->next];
        if (strcmp(word, "--") == 0) {
            state->next++;
            gather_operands(parse);
            state->quoted = parse->first_skipped;
        } else if (!is_operand(word)) {
            return take_dashed_word(parse);
        } else if (state->flags & ARGP_IN_ORDER) {
            return take_operand(parse);
        }
    }
    state->next = parse->end_skipped = parse->first_skipped;
    parse->has_only_operands = true;
    return take_operand(parse);
}

static error_t finish(struct parse *parse, error_t error, int *end_index) {
    struct argp_state *state = &parse->state;
    if (!error && state->next >= state->argc) {
        error = announce(parse, ARGP_KEY_NO_ARGS);
        if (!error) error = announce(parse, ARGP_KEY_END);
    } else if (!error && !end_index) {
        if (!(state->flags & ARGP_NO_ERRS) && state->err_stream)
            fprintf(state->err_stream, "%s: Too many arguments\n", state->name);
        error = ARGP_ERR_UNKNOWN;
    }
    if (!error && end_index) *end_index = state->next;
    if (error == ARGP_ERR_UNKNOWN) argp_state_help(state, state->err_stream, ARGP_HELP_STD_ERR);
    if (error)
        announce(parse, ARGP_KEY_ERROR);
    else
        error = announce(parse, ARGP_KEY_SUCCESS);
    announce(parse, ARGP_KEY_FINI);
    return error == ARGP_ERR_UNKNOWN ? EINVAL : error;
}

static error_t take_standard_option(int key, char *argument, struct argp_state *state) {
    (void)argument;
    if (key == '?' || key == USAGE_KEY) {
        argp_state_help(state, state->out_stream,
                        key == '?' ? ARGP_HELP_STD_HELP : ARGP_HELP_USAGE | ARGP_HELP_EXIT_OK);
        return 0;
    }
    if (key != 'V') return ARGP_ERR_UNKNOWN;
    if (argp_program_version_hook)
        argp_program_version_hook(state->out_stream, state);
    else
        fprintf(state->out_stream, "%s\n", argp_program_version);
    if (!(state->flags & ARGP_NO_EXIT)) exit(0);
    return 0;
}

static const struct argp_option standard_options[] = {
    {"version", 'V', .doc = "Print program version", .group = -1},
    {"help", '?', .doc = "Give this help list", .group = -1},
    {"usage", USAGE_KEY, .doc = "Give a short usage message", .group = -1},
    {0},
};

error_t argp_parse(const struct argp *argp, int argc, char **argv, unsigned flags, int *end_index, void *input) {
    bool has_version = argp_program_version || argp_program_version_hook;
    struct argp standard = {standard_options + !has_version, take_standard_option}, empty = {0};
    struct argp_child both[] = {{argp ? argp : &empty}, {&standard}, {0}};
    struct argp with_help = {.children = both};
    const struct argp *root = flags & ARGP_NO_HELP ? both[0].argp : &with_help;

    int count = count_parsers(root);
    struct group groups[count];
    void *inputs[count];
    memset(inputs, 0, sizeof inputs);
    struct parse parse = {
        .state = {root, argc, argv, .flags = flags, .err_stream = stderr, .out_stream = stdout, .pstate = &parse},
        .groups = groups,
        .spare_inputs = inputs,
    };
    add_groups(&parse, root, &input);
    parse.state.name = argc > 0 ? basename(argv[0]) : program_invocation_short_name;
    error_t error = announce(&parse, ARGP_KEY_INIT);
    if (error) return error;
    bool takes_first_word = flags & ARGP_PARSE_ARGV0 && flags & ARGP_NO_ERRS;
    if (!parse.state.next && argc > 0 && !takes_first_word) parse.state.next = 1;
    while (!error) error = take_next(&parse);
    return finish(&parse, error == NO_MORE ? 0 : error, end_index);
}
