/* Groups, back references and errors in regular expressions; trees and hash tables from <search.h>. */
#include <regex.h>
#include <search.h>
#include <stdio.h>
#include <string.h>

static void match(const char *pattern, int flags, const char *text) {
    regex_t regex;
    regmatch_t groups[4];
    int error = regcomp(&regex, pattern, flags);
    printf("%s: %d", pattern, error ? error : (error = regexec(&regex, text, 4, groups, 0)));
    for (int i = 0; !error && i < 4; i++) printf(" %d-%d", groups[i].rm_so, groups[i].rm_eo);
    putchar('\n');
    if (error <= REG_NOMATCH) regfree(&regex);
}

static int compare(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

static void show(const void *node, VISIT visit, int depth) {
    (void)depth;
    if (visit == postorder || visit == leaf) putchar(**(const char *const *)node);
}

int main(void) {
    match("([a-z]+)@([a-z]+)(\\.org)?", REG_EXTENDED, "to: ann@example.com");
    match("a|ab|abc", REG_EXTENDED, "xabcd");
    match("\\<\\([a-z]*\\) \\1\\>", 0, "this is is it");
    match("^(a*)*b$", REG_EXTENDED, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaac");
    match("*a+", 0, "b*a+");
    match("^B.$", REG_ICASE | REG_NEWLINE, "a\nbc\nd");
    const char *wrong[] = {"(a", "[a", "a{2,1}", "a{1", "[z-a]", "[[:none:]]", "a\\", "(a)\\2", "*a"};
    for (int i = 0; i < 9; i++) match(wrong[i], REG_EXTENDED, "");

    void *root = NULL;
    for (const char *p = "the quick brown fox jumps over the lazy dog"; *p; p++) tsearch(p, &root, compare);
    for (const char *p = "aeiou!"; *p; p++) putchar(tdelete(p, &root, compare) ? '+' : '-');
    twalk(root, show);
    hcreate(4);
    hsearch((ENTRY){"key", "value"}, ENTER);
    printf(" %s %d\n", (char *)hsearch((ENTRY){"key", NULL}, FIND)->data, !hsearch((ENTRY){"other", NULL}, FIND));
}
