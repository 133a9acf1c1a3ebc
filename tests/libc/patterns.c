/* Random regular expressions, shell patterns, command lines and addresses. */
#include "random.h"
#include <arpa/inet.h>
#include <fnmatch.h>
#include <getopt.h>
#include <libgen.h>
#include <regex.h>

static char *add_expression(char *to, int depth, const char *escape) {
    static const char *const atoms[] = {"a", "a", "b", "c", ".", "[ab]", "[^a]", "[[:upper:]]", "\\w"};
    for (int pieces = 1 + below(3); pieces; pieces--) {
        if (depth && !below(3)) {
            to = add_expression(to + sprintf(to, "%s(", escape), depth - 1, escape);
            to += sprintf(to, "%s)", escape);
        } else {
            to = stpcpy(to, PICK(atoms));
        }
        unsigned least = below(3);
        switch (below(10)) {
        case 0: to = stpcpy(to, "*"); break;
        case 1: to += sprintf(to, "%s+", escape); break;
        case 2: to += sprintf(to, "%s?", escape); break;
        case 3: to += sprintf(to, "%s{%u,%u%s}", escape, least, least + below(3), escape); break;
        }
        if (pieces > 1 && !below(4)) to += sprintf(to, "%s|", escape);
    }
    return to;
}

static void match_once(void) {
    char pattern[2000], text[16];
    int flags = below(8);
    char *end = add_expression(stpcpy(pattern, below(6) ? "" : "^"), 2, flags & REG_EXTENDED ? "" : "\\");
    strcpy(end, below(6) ? "" : "$");
    regex_t regex;
    if (regcomp(&regex, pattern, flags)) abort();
    printf("%s %d, %zu groups:", pattern, flags, regex.re_nsub);
    for (int i = 0; i < 5; i++) {
        regmatch_t match = {-1, -1};
        random_text(text, below(12), flags & REG_NEWLINE ? "aaabbcA \n" : "aaabbcA ");
        regexec(&regex, text, 1, &match, below(4));
        printf(" %d-%d", match.rm_so, match.rm_eo);
    }
    putchar('\n');
    regfree(&regex);
}

static void match_name_once(void) {
    static const char *const parts[] = {"a",    "b",    "*",     "*",    "?",   "/",           ".",
                                        "[ab]", "[!a]", "[a-c]", "[]a]", "\\a", "[[:alpha:]]", "A"};
    char pattern[100] = "", name[8];
    for (int i = below(5); i; i--) strcat(pattern, PICK(parts));
    random_text(name, below(5), "aab/.");
    int flags = below(32);
    printf("%s %s %d: %d", pattern, name, flags, fnmatch(pattern, name, flags));
    char copy[8];
    printf(" %s\n", basename(strcpy(copy, name)));
}

static void parse_options_once(void) {
    static char *const words[] = {"-a",      "-ab",   "-bx",       "-c",    "-cy",  "-z",      "--",
                                  "-",       "file",  "other",     "--all", "--al", "--alt=1", "--bar",
                                  "--bar=2", "--col", "--color=3", "--no",  "-all"};
    static const char *const letters[] = {"ab:c::", ":ab:c::", "+ab:", "-ab:"};
    static const struct option options[] = {
        {"all", 0, 0, 'A'}, {"alt", 0, 0, 'T'}, {"bar", 1, 0, 'B'}, {"color", 2, 0, 'C'}, {0}};
    char *arguments[9] = {"program"};
    int count = 1 + below(8), is_long_only = !below(3);
    for (int i = 1; i < count; i++) printf("%s ", arguments[i] = PICK(words));
    const char *known = PICK(letters);
    printf("with %s %d:", known, is_long_only);
    optind = opterr = 0;
    for (int c; (c = (is_long_only ? getopt_long_only : getopt_long)(count, arguments, known, options, NULL)) != -1;)
        printf(" %d(%s)%d", c, optarg ? optarg : "", c == '?' || c == ':' ? optopt : 0);
    while (optind < count) printf(" %s", arguments[optind++]);
    putchar('\n');
}

static void parse_address_once(void) {
    unsigned char bytes[16] = {0};
    char text[INET6_ADDRSTRLEN];
    const char *alphabet = below(2) ? "01f:::" : "0125..";
    random_text(text, below(14), alphabet);
    printf("%s %d %d %x", text, inet_pton(AF_INET, text, bytes), inet_pton(AF_INET6, text, bytes), inet_addr(text));
    for (int i = 0; i < 16; i++) bytes[i] = i == 11 || !below(5) ? 1 + below(255) : 0;
    printf(" %s", inet_ntop(AF_INET6, bytes, text, sizeof text));
    unsigned char back[16];
    printf(" %d\n", inet_pton(AF_INET6, text, back) && memcmp(back, bytes, 16) == 0);
}

int main(void) {
    for (int i = 0; i < 1000 * ROUNDS; i++) match_once();
    for (int i = 0; i < 5000 * ROUNDS; i++) match_name_once(), parse_options_once(), parse_address_once();
}
