/* Command-line options. As in GNU, options may follow operands, which are moved to the end. */
#include "../internal.h"
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

WEAK char *optarg;
WEAK int optind = 1;
WEAK int opterr = 1;
WEAK int optopt = '?';

/* The rest of a cluster such as -abc, or NULL. */
static char *cluster;
/* Operands that have been passed over, and wait to be moved behind the options that follow them. */
static int operands_start, operands_end;
/* As in GNU, POSIXLY_CORRECT is read only by the first call and after optind has been set to 0. */
static bool has_started, is_posixly_correct;

struct call {
    int count;
    char **arguments;
    const char *letters;
    const struct option *options;
    int *option_index;
    /* With a leading colon, the program prints its own messages. */
    bool is_quiet;
    bool stops_at_operand;
};

enum { NOT_LONG = -2 };

static void complain(const struct call *call, const char *format, ...) {
    if (!opterr || call->is_quiet) return;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", call->arguments[0]);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

static bool is_operand(const char *argument) { return argument[0] != '-' || !argument[1]; }

static void reverse(char **first, char **end) {
    while (first + 1 < end) {
        char *kept = *first;
        *first++ = *--end;
        *end = kept;
    }
}

static void move_operands_behind_options(char **arguments) {
    reverse(arguments + operands_start, arguments + operands_end);
    reverse(arguments + operands_end, arguments + optind);
    reverse(arguments + operands_start, arguments + optind);
    operands_start += optind - operands_end;
    operands_end = optind;
}

/* Moves optind to the next argument that may be an option, or gives false with optind at the first operand. */
static bool find_option(const struct call *call, bool permutes) {
    if (operands_start == operands_end || operands_end > optind) operands_start = operands_end = optind;
    move_operands_behind_options(call->arguments);
    while (permutes && optind < call->count && is_operand(call->arguments[optind])) operands_end = ++optind;
    if (optind < call->count && call->arguments[optind]) {
        if (strcmp(call->arguments[optind], "--") != 0) return true;
        optind++;
        move_operands_behind_options(call->arguments);
    }
    optind = operands_end = operands_start;
    return false;
}

static bool act_alike(const struct option *a, const struct option *b) {
    return a->has_arg == b->has_arg && a->flag == b->flag && a->val == b->val;
}

/* The option with this name, or else the first that starts so. */
static const struct option *find_long(const struct option *options, const char *name, size_t length,
                                      bool *is_ambiguous) {
    const struct option *found = NULL;
    for (const struct option *option = options; option->name; option++) {
        if (strncmp(option->name, name, length) != 0) continue;
        if (!option->name[length]) return *is_ambiguous = false, option;
        *is_ambiguous |= found && !act_alike(found, option);
        if (!found) found = option;
    }
    return found;
}

/* `name` lies in the argument at optind, and `dashes` is what led up to it. */
static int take_long(const struct call *call, const char *dashes, char *name) {
    char *equals = strchrnul(name, '=');
    bool is_ambiguous = false;
    const struct option *option = find_long(call->options, name, equals - name, &is_ambiguous);
    if (!option && !dashes[1] && strchr(call->letters, *name)) return NOT_LONG;
    optind++;
    if (!option || is_ambiguous) {
        complain(call, option ? "option '%s%s' is ambiguous\n" : "unrecognized option '%s%s'\n", dashes, name);
        optopt = 0;
        return '?';
    }
    if (*equals && option->has_arg == no_argument) {
        complain(call, "option '%s%s' doesn't allow an argument\n", dashes, option->name);
        optopt = option->val;
        return '?';
    }
    if (*equals) {
        optarg = equals + 1;
    } else if (option->has_arg == required_argument) {
        if (optind >= call->count) {
            complain(call, "option '%s%s' requires an argument\n", dashes, option->name);
            optopt = option->val;
            return call->is_quiet ? ':' : '?';
        }
        optarg = call->arguments[optind++];
    }
    if (call->option_index) *call->option_index = option - call->options;
    if (option->flag) *option->flag = option->val;
    return option->flag ? 0 : option->val;
}

/* With "W;" among the letters, -W name stands for --name. */
static int take_long_after_w(const struct call *call) {
    char *name = *cluster ? cluster : ++optind < call->count ? call->arguments[optind] : NULL;
    cluster = NULL;
    if (name) return take_long(call, "-W ", name);
    complain(call, "option requires an argument -- '%c'\n", optopt = 'W');
    return call->is_quiet ? ':' : '?';
}

static int take_letter(const struct call *call) {
    char letter = *cluster++;
    const char *known = letter == ':' || letter == ';' ? NULL : strchr(call->letters, letter);
    if (known && letter == 'W' && known[1] == ';' && call->options) return take_long_after_w(call);
    bool takes_value = known && known[1] == ':';
    if (takes_value && *cluster) optarg = cluster;
    if (takes_value || !*cluster) cluster = NULL, optind++;
    if (!known) {
        complain(call, "invalid option -- '%c'\n", optopt = letter);
        return '?';
    }
    if (takes_value && !optarg && known[2] != ':') {
        if (optind >= call->count) {
            complain(call, "option requires an argument -- '%c'\n", optopt = letter);
            return call->is_quiet ? ':' : '?';
        }
        optarg = call->arguments[optind++];
    }
    return letter;
}

static int next_option(struct call call, bool allows_one_dash) {
    optarg = NULL;
    if (optind == 0 || !has_started) is_posixly_correct = getenv("POSIXLY_CORRECT"), has_started = true;
    if (optind == 0) optind = 1, cluster = NULL, operands_start = operands_end = 0;
    /* A leading + stops at the first operand; a leading - hands operands over as they come. */
    char order = *call.letters == '+' || *call.letters == '-' ? *call.letters++ : 0;
    call.is_quiet = *call.letters == ':';
    if (cluster) return take_letter(&call);
    if (optind > call.count || !find_option(&call, !order && !call.stops_at_operand && !is_posixly_correct)) return -1;
    char *argument = call.arguments[optind];
    if (is_operand(argument)) return order == '-' ? (optarg = argument, optind++, 1) : -1;
    if (call.options && argument[1] == '-') return take_long(&call, "--", argument + 2);
    if (call.options && allows_one_dash && (argument[2] || !strchr(call.letters, argument[1]))) {
        int result = take_long(&call, "-", argument + 1);
        if (result != NOT_LONG) return result;
    }
    cluster = argument + 1;
    return take_letter(&call);
}

int getopt_long(int count, char *const *arguments, const char *letters, const struct option *options, int *index) {
    return next_option((struct call){count, (char **)arguments, letters, options, .option_index = index}, false);
}

int getopt_long_only(int count, char *const *arguments, const char *letters, const struct option *options, int *index) {
    return next_option((struct call){count, (char **)arguments, letters, options, .option_index = index}, true);
}

int getopt(int count, char *const *arguments, const char *letters) {
    return getopt_long(count, arguments, letters, NULL, NULL);
}

/* What glibc's headers make of getopt in a program that asks for POSIX alone. */
int __posix_getopt(int count, char *const *arguments, const char *letters) {
    return next_option((struct call){count, (char **)arguments, letters, .stops_at_operand = true}, false);
}

int getsubopt(char **rest, char *const *keys, char **value) {
    char *option = *rest, *end = strchrnul(option, ',');
    *rest = *end ? end + 1 : end;
    *end = 0;
    size_t length = strcspn(option, "=");
    for (int i = 0; keys[i]; i++) {
        if (strncmp(keys[i], option, length) != 0 || keys[i][length]) continue;
        *value = option[length] ? option + length + 1 : NULL;
        return i;
    }
    *value = option;
    return -1;
}
