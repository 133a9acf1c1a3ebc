/* argp's help, usage and errors, in the layout that users of GNU's programs know. */
#include "argp.h"
#include <stdlib.h>
#include <string.h>

enum { HEADER_COLUMN = 1, LETTER_COLUMN = 2, NAME_COLUMN = 6, USAGE_COLUMN = 12, DOC_COLUMN = 29, WIDTH = 79 };

/* An option with its aliases, or a header. */
struct entry {
    const struct argp *argp;
    const struct argp_option *first, *end;
    /* The child that has a header or a group of its own and holds this entry, if there is one. */
    const struct argp_child *cluster;
    int group;
};

struct help {
    const struct argp_state *state;
    FILE *stream;
    int column;
    const char *dashes;
    struct entry *entries;
    size_t entry_count;
};

#define FOR_EACH_CHILD(child, parent) \
    for (const struct argp_child *child = (parent)->children; child && child->argp; child++)
#define FOR_EACH_SHOWN(option, entry) \
    for (const struct argp_option *option = (entry)->first; option < (entry)->end; option++) \
        if (!(option->flags & OPTION_HIDDEN))

static size_t count_options(const struct argp *argp) {
    size_t count = 0;
    for (const struct argp_option *option = argp->options; !is_last_option(option); option++) count++;
    FOR_EACH_CHILD(child, argp) count += count_options(child->argp);
    return count;
}

static void add_entries(struct help *help, const struct argp *argp, const struct argp_child *cluster) {
    int group = 0;
    for (const struct argp_option *option = argp->options; !is_last_option(option);) {
        const struct argp_option *first = option++;
        while (!is_last_option(option) && option->flags & OPTION_ALIAS) option++;
        group = first->group ? first->group : !first->name && !first->key ? group + 1 : group;
        help->entries[help->entry_count++] = (struct entry){argp, first, option, cluster, group};
    }
    FOR_EACH_CHILD(child, argp) add_entries(help, child->argp, child->header || child->group ? child : cluster);
}

/* An earlier option with the same letter takes it. */
static bool owns_letter(const struct help *help, const struct argp_option *option) {
    if (!has_letter(option)) return false;
    const struct argp *owner = NULL;
    for (const struct entry *entry = help->entries; entry < help->entries + help->entry_count; entry++)
        if (option >= entry->first && option < entry->end) owner = entry->argp;
    /* Only the standard options come after the program's own, and are often overridden. */
    if (!help->state || help->state->flags & ARGP_NO_HELP || owner != help->state->root_argp->children[1].argp)
        return true;
    for (const struct entry *entry = help->entries; entry < help->entries + help->entry_count; entry++)
        for (const struct argp_option *other = entry->first; other < entry->end; other++)
            if (entry->argp != owner && other->key == option->key) return false;
    return true;
}

/* Groups are listed as 0, 1, 2, ..., -2, -1, which is their order as unsigned numbers. */
static int compare_groups(unsigned a, unsigned b) { return (a > b) - (a < b); }

static const char *first_name(const struct entry *entry) {
    FOR_EACH_SHOWN(option, entry) if (option->name) return option->name;
    return "";
}

static int initial(const struct entry *entry) {
    FOR_EACH_SHOWN(option, entry) if (has_letter(option)) return option->key;
    return *first_name(entry);
}

static int compare_entries(const void *first, const void *second) {
    const struct entry *a = first, *b = second;
    int order = compare_groups(a->cluster ? a->cluster->group : a->group, b->cluster ? b->cluster->group : b->group);
    if (!order) order = (a->cluster > b->cluster) - (a->cluster < b->cluster);
    if (!order) order = compare_groups(a->group, b->group);
    if (!order) order = (a->first->flags & OPTION_DOC) - (b->first->flags & OPTION_DOC);
    if (!order) order = to_lower(initial(a)) - to_lower(initial(b));
    if (!order) order = initial(b) - initial(a);
    return order ? order : strcasecmp(first_name(a), first_name(b));
}

__KLC_PRINTF(2, 3) static void put(struct help *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    help->column += vfprintf(help->stream, format, arguments);
    va_end(arguments);
}

static void end_line(struct help *help) { fputc('\n', help->stream), help->column = 0; }
static void move_to(struct help *help, int column) { put(help, "%*s", MAX(column - help->column, 0), ""); }

/* Writes text, breaking long lines at spaces. */
static void put_wrapped(struct help *help, const char *text, int length, int margin) {
    for (const char *end = text + length; text < end;) {
        if (*text == '\n') {
            end_line(help), text++;
            continue;
        }
        int spaces = strspn(text, " "), word = MIN((long)strcspn(text + spaces, " \n"), end - text - spaces);
        if (word > 0 && help->column > margin && help->column + spaces + word > WIDTH)
            end_line(help), text += spaces, spaces = 0;
        move_to(help, margin);
        put(help, "%.*s", spaces + word, text);
        text += spaces + word;
    }
}

/* The text as the program's filter wants it, for the caller to free. NULL if there is none. */
static char *filtered(const struct help *help, const struct argp *argp, int key, const char *text, size_t length) {
    char *copy = text ? strndup(text, length) : NULL;
    if (!argp->help_filter) return copy;
    char *result = argp->help_filter(key, copy, __klc_argp_input(argp, help->state));
    if (result != copy) free(copy);
    return result;
}

/* Writes and frees `text`, and says whether there was any. */
static bool put_paragraph(struct help *help, char *text, int margin, bool needs_gap) {
    bool has_text = text && *text;
    if (text && needs_gap) end_line(help);
    if (has_text) put_wrapped(help, text, strlen(text), margin);
    if (help->column) end_line(help);
    free(text);
    return has_text;
}

/* What an option's argument looks like after its letter, and after its name. */
static const char *letter_form(const struct argp_option *real) {
    return !real->arg ? "%s" : real->flags & OPTION_ARG_OPTIONAL ? "[%s]" : " %s";
}
static const char *name_form(const struct argp_option *real) {
    return !real->arg ? "%s" : real->flags & OPTION_ARG_OPTIONAL ? "[=%s]" : "=%s";
}
static const char *argument_of(const struct argp_option *real) { return real->arg ? real->arg : ""; }

/* Says whether a letter is shown without the argument that it takes. */
static bool put_entry(struct help *help, const struct entry *entry) {
    const struct argp_option *real = entry->first;
    bool has_name = *first_name(entry), omits_argument = false;
    FOR_EACH_SHOWN(option, entry) if (owns_letter(help, option)) {
        help->column ? put(help, ", ") : move_to(help, LETTER_COLUMN);
        put(help, "-%c", option->key);
        if (!has_name) put(help, letter_form(real), argument_of(real));
        omits_argument = has_name && real->arg;
    }
    FOR_EACH_SHOWN(option, entry) if (option->name) {
        bool is_doc = real->flags & OPTION_DOC;
        help->column ? put(help, ", ") : move_to(help, is_doc ? LETTER_COLUMN : NAME_COLUMN);
        put(help, "%s%s", is_doc ? "" : help->dashes, option->name);
        if (!is_doc) put(help, name_form(real), argument_of(real));
    }
    char *doc = filtered(help, entry->argp, real->key, real->doc, SIZE_MAX);
    if (doc && *doc && help->column > DOC_COLUMN + 3) end_line(help);
    if (doc && *doc) help->column >= DOC_COLUMN ? put(help, "   ") : move_to(help, DOC_COLUMN);
    put_paragraph(help, doc, DOC_COLUMN, false);
    return omits_argument;
}

static bool is_shown(const struct entry *entry) {
    FOR_EACH_SHOWN(option, entry) if (option->name || has_letter(option)) return true;
    return false;
}

static void put_options(struct help *help, const struct argp *root) {
    const struct entry *previous = NULL;
    bool has_headers = false, omits_arguments = false;
    for (const struct entry *entry = help->entries; entry < help->entries + help->entry_count; entry++) {
        bool is_header = !entry->first->name && !entry->first->key;
        if (!is_header && !is_shown(entry)) continue;
        bool opens_cluster =
            entry->cluster && entry->cluster->header && (!previous || previous->cluster != entry->cluster);
        bool opens_group = previous && (previous->group != entry->group || previous->cluster != entry->cluster);
        if (opens_cluster) {
            char *header = filtered(help, entry->argp, ARGP_KEY_HELP_HEADER, entry->cluster->header, SIZE_MAX);
            put_paragraph(help, header, HEADER_COLUMN, previous);
        } else if (opens_group && has_headers && !is_header) {
            end_line(help);
        }
        if (is_header) {
            char *header = filtered(help, entry->argp, ARGP_KEY_HELP_HEADER, entry->first->doc, SIZE_MAX);
            put_paragraph(help, header, HEADER_COLUMN, previous && header && *header);
        } else {
            omits_arguments |= put_entry(help, entry);
        }
        has_headers |= is_header || opens_cluster;
        previous = entry;
    }
    const char *note = "Mandatory or optional arguments to long options are also mandatory or optional for any "
                       "corresponding short options.";
    if (omits_arguments)
        put_paragraph(help, filtered(help, root, ARGP_KEY_HELP_DUP_ARGS_NOTE, note, SIZE_MAX), 0, true);
}

/* One item of a usage message, which is never broken. */
static void put_item(struct help *help, const char *item, int length) {
    if (help->column + 1 + length >= WIDTH)
        end_line(help), move_to(help, USAGE_COLUMN);
    else
        put(help, " ");
    put(help, "%.*s", length, item);
}

static void put_usage_option(struct help *help, const char *dashes, const char *name, const char *form,
                             const struct argp_option *real) {
    char argument[128], item[256];
    snprintf(argument, sizeof argument, form, argument_of(real));
    snprintf(item, sizeof item, "[%s%s%s]", dashes, name, argument);
    put_item(help, item, strlen(item));
}

#define FOR_EACH_IN_USAGE(option, entry, help) \
    for (const struct entry *entry = (help)->entries; entry < (help)->entries + (help)->entry_count; entry++) \
        FOR_EACH_SHOWN(option, entry) \
    if (!((option->flags | entry->first->flags) & (OPTION_NO_USAGE | OPTION_DOC)))

static void put_usage_options(struct help *help) {
    char letters[128] = "";
    FOR_EACH_IN_USAGE(option, entry, help)
    if (!entry->first->arg && owns_letter(help, option) && !strchr(letters, option->key))
        letters[strlen(letters)] = option->key;
    if (*letters) put_usage_option(help, "-", letters, "%s", &(struct argp_option){0});
    FOR_EACH_IN_USAGE(option, entry, help)
    if (entry->first->arg && owns_letter(help, option))
        put_usage_option(help, "-", (char[]){option->key, 0}, letter_form(entry->first), entry->first);
    FOR_EACH_IN_USAGE(option, entry, help)
    if (option->name) put_usage_option(help, help->dashes, option->name, name_form(entry->first), entry->first);
}

/* Each line of an `args_doc` is one way to call the program. Says whether there is a line after this one. */
static bool put_operands(struct help *help, const struct argp *argp, int line) {
    char *text = filtered(help, argp, ARGP_KEY_HELP_ARGS_DOC, argp->args_doc, SIZE_MAX), *start = text;
    for (int i = 0; start && i < line && strchr(start, '\n'); i++) start = strchr(start, '\n') + 1;
    bool has_more = start && strchr(start, '\n');
    if (start) put_item(help, start, strcspn(start, "\n"));
    free(text);
    FOR_EACH_CHILD(child, argp) has_more |= put_operands(help, child->argp, line);
    return has_more;
}

static void put_usage(struct help *help, const struct argp *root, const char *name, bool lists_options) {
    bool has_more = true;
    for (int line = 0; has_more; line++) {
        put(help, line ? "  or:  %s" : "Usage: %s", name);
        if (lists_options && !line)
            put_usage_options(help);
        else if (help->entry_count)
            put(help, " [OPTION...]");
        has_more = put_operands(help, root, line);
        end_line(help);
    }
}

/* A `doc` has what comes before the options, a vertical tab, and what comes after. Of the former, one is enough. */
static bool put_doc(struct help *help, const struct argp *argp, int key, bool needs_gap) {
    bool is_after = key == ARGP_KEY_HELP_POST_DOC;
    const char *text = argp->doc, *tab = text ? strchr(text, '\v') : NULL;
    if (is_after) text = tab ? tab + 1 : NULL;
    size_t length = tab && !is_after ? (size_t)(tab - text) : SIZE_MAX;
    bool has_text = put_paragraph(help, filtered(help, argp, key, text, length), 0, needs_gap);
    if (is_after)
        has_text |= put_paragraph(help, filtered(help, argp, ARGP_KEY_HELP_EXTRA, NULL, 0), 0, needs_gap || has_text);
    FOR_EACH_CHILD(child, argp)
    if (is_after || !has_text) has_text |= put_doc(help, child->argp, key, needs_gap || has_text);
    return has_text;
}

static void write_help(const struct argp *root, const struct argp_state *state, FILE *stream, unsigned flags,
                       const char *name) {
    if (!stream) return;
    root = root ? root : &(struct argp){0};
    struct entry entries[count_options(root) + 1];
    struct help help = {state, stream, .dashes = flags & ARGP_HELP_LONG_ONLY ? "-" : "--", .entries = entries};
    add_entries(&help, root, NULL);
    qsort(entries, help.entry_count, sizeof *entries, compare_entries);
    bool has_text = flags & (ARGP_HELP_USAGE | ARGP_HELP_SHORT_USAGE);
    if (has_text) put_usage(&help, root, name, !(flags & ARGP_HELP_SHORT_USAGE));
    if (flags & ARGP_HELP_PRE_DOC) has_text |= put_doc(&help, root, ARGP_KEY_HELP_PRE_DOC, false);
    char *advice;
    if (flags & ARGP_HELP_SEE &&
        asprintf(&advice, "Try `%s --help' or `%s --usage' for more information.", name, name) > 0)
        has_text = put_paragraph(&help, advice, 0, false);
    if (flags & ARGP_HELP_LONG && help.entry_count) {
        if (has_text) end_line(&help);
        put_options(&help, root);
        has_text = true;
    }
    if (flags & ARGP_HELP_POST_DOC) has_text |= put_doc(&help, root, ARGP_KEY_HELP_POST_DOC, has_text);
    if (flags & ARGP_HELP_BUG_ADDR && argp_program_bug_address)
        fprintf(stream, "%sReport bugs to %s.\n", has_text ? "\n" : "", argp_program_bug_address);
}

void argp_help(const struct argp *argp, FILE *stream, unsigned flags, char *name) {
    write_help(argp, NULL, stream, flags, name);
}

static bool has_flag(const struct argp_state *state, unsigned flag) { return state && state->flags & flag; }
static const char *name_in(const struct argp_state *state) {
    return state ? state->name : program_invocation_short_name;
}

void argp_state_help(const struct argp_state *state, FILE *stream, unsigned flags) {
    if (has_flag(state, ARGP_NO_ERRS) || !stream) return;
    if (has_flag(state, ARGP_LONG_ONLY)) flags |= ARGP_HELP_LONG_ONLY;
    write_help(state ? state->root_argp : NULL, state, stream, flags, name_in(state));
    if (has_flag(state, ARGP_NO_EXIT)) return;
    if (flags & ARGP_HELP_EXIT_ERR) exit(argp_err_exit_status);
    if (flags & ARGP_HELP_EXIT_OK) exit(0);
}

void argp_usage(const struct argp_state *state) { argp_state_help(state, stderr, ARGP_HELP_STD_USAGE); }

/* Gives the stream that it has written to, if any. */
static FILE *report(const struct argp_state *state, int error, const char *format, va_list arguments) {
    FILE *stream = state ? state->err_stream : stderr;
    if (has_flag(state, ARGP_NO_ERRS) || !stream) return NULL;
    fputs(name_in(state), stream);
    if (format) fputs(": ", stream), vfprintf(stream, format, arguments);
    if (error) fprintf(stream, ": %s", ERROR_TEXT(error));
    fputc('\n', stream);
    return stream;
}

void argp_error(const struct argp_state *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    FILE *stream = report(state, 0, format, arguments);
    va_end(arguments);
    argp_state_help(state, stream, ARGP_HELP_STD_ERR);
}

void argp_failure(const struct argp_state *state, int status, int error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    FILE *stream = report(state, error, format, arguments);
    va_end(arguments);
    if (stream && status && !has_flag(state, ARGP_NO_EXIT)) exit(status);
}
