// run: $CC -w $SRC -o tool && for line in --help --usage -V '' 'a -vq b -o x --out=y c -- -d' '-l3 -l --level=2 --sil a' '-z' '--nope' '--v' '-o' '--quiet=1' 'a b c d e' '--pair 1 2 a --colour' 'a run -v x'; do ./tool $line 2>&1 | sed 's/; possibilities.*//'; done
#include <argp.h>
#include <string.h>

const char *argp_program_version = "tool 1.0";
const char *argp_program_bug_address = "<bugs@example.org>";

static const struct argp_option options[] = {
    {"verbose", 'v', 0, 0, "Say more"},
    {"quiet", 'q', 0, 0, "Say less"},
    {"silent", 's', 0, OPTION_ALIAS},
    {"secret", 'S', 0, OPTION_HIDDEN},
    {0, 0, 0, 0, "Files:"},
    {"output", 'o', "FILE", 0, "Write to FILE, which is a sentence long enough to need a second line and nearly a third"},
    {"level", 'l', "N", OPTION_ARG_OPTIONAL, "How hard to try"},
    {0, 'I', "DIRECTORY", 0, "Search it"},
    {"a-very-long-name-indeed", 300, "VALUE", 0, "Starts below"},
    {"pair", 301, "FIRST", 0, "Takes two words"},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state) {
    if (key == ARGP_KEY_INIT) state->child_inputs[0] = "child";
    if (key == ARGP_KEY_NO_ARGS) argp_usage(state);
    if (key == ARGP_KEY_ARG && state->arg_num >= 4) return ARGP_ERR_UNKNOWN;
    if (key == ARGP_KEY_ARG && strcmp(argument, "run") == 0) argp_error(state, "cannot %s", argument);
    if (key == ARGP_KEY_ARGS) return ARGP_ERR_UNKNOWN;
    printf("%s %x %s %u\n", (char *)state->input, key, argument ? argument : "-", state->arg_num);
    if (key == 301) printf("and %s\n", state->argv[state->next++]);
    return 0;
}

static error_t parse_child(int key, char *argument, struct argp_state *state) {
    return key == 'c' || key == ARGP_KEY_END ? printf("%s %x\n", (char *)state->input, key), 0 : ARGP_ERR_UNKNOWN;
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IONBF, 0);
    struct argp child = {(struct argp_option[]){{"colour", 'c', 0, 0, "In colour"}, {0}}, parse_child};
    struct argp_child children[] = {{&child, 0, "Looks:", 2}, {0}};
    struct argp argp = {options, parse, "FILE...\n--pair A B", "Does things.\vAnd says so afterwards.", children};
    return argp_parse(&argp, argc, argv, 0, NULL, "root");
}
