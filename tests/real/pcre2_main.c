/* Searches a text with both of PCRE2's matchers, then tries Unicode, recursion, substitution and faulty patterns. */
#include <stdio.h>
#include <string.h>

#include "corpus.h"
#include "pcre2.h"

enum { SIZE = 1 << 20 };

static pcre2_match_data *match;

static pcre2_code *compile(const char *pattern, uint32_t options) {
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &error, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[200];
        pcre2_get_error_message(error, message, sizeof message);
        printf("%s: %s at %zu\n", pattern, (char *)message, offset);
    }
    return code;
}

static void count(const char *pattern, const unsigned char *text, int uses_dfa) {
    static int workspace[2000];
    pcre2_code *code = compile(pattern, 0);
    PCRE2_SIZE *found = pcre2_get_ovector_pointer(match), matches = 0, bytes = 0;
    for (PCRE2_SIZE at = 0; at < SIZE; at = found[1] + (found[0] == found[1]), matches++) {
        int result = uses_dfa ? pcre2_dfa_match(code, text, SIZE, at, 0, match, NULL, workspace, 2000)
                              : pcre2_match(code, text, SIZE, at, 0, match, NULL);
        if (result < 0) break;
        bytes += found[1] - found[0];
    }
    printf("%s: %zu matches, %zu bytes\n", pattern, matches, bytes);
    pcre2_code_free(code);
}

static void replace(const char *pattern, const char *subject, const char *replacement) {
    PCRE2_UCHAR result[200];
    PCRE2_SIZE size = sizeof result;
    pcre2_code *code = compile(pattern, PCRE2_UTF | PCRE2_UCP);
    if (!code) return;
    int made = pcre2_substitute(code, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0,
                                PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_EXTENDED, match, NULL,
                                (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED, result, &size);
    printf("%s: %d %s\n", pattern, made, made < 0 ? "" : (char *)result);
    pcre2_code_free(code);
}

int main(void) {
    unsigned char *text = make_corpus(SIZE);
    match = pcre2_match_data_create(20, NULL);
    if (!text || !match) return 1;
    count("\\b[a-f]\\w*[x-z]\\b", text, 0);
    count("(\\w)\\1", text, 0);
    count("\\b(\\w+) (?:\\w+ ){0,3}?\\1\\b", text, 0);
    count("(?i)(?<=[AEIOU])[^aeiou ]{3,}(?! )", text, 0);
    count("(?>ab|cd|ef|gh)+\\w*+|q(*SKIP)u", text, 0);
    count("\\b((\\w)(?:(?1)|\\w?)\\2)\\b", text, 0);
    count("[aeiou]{2}\\w*|z\\w+z", text, 1);
    count("(?:[a-m]+ ){2,4}", text, 1);
    replace("(?<first>\\w+) (?<last>\\w+)", "Émilie Châtelet, Kurt Gödel", "\\U${last}\\E, $first");
    replace("\\p{Greek}+|\\p{Han}", "alpha αβγ and 漢字", "<$0>");
    replace("(?i)straße|ǆ", "STRAßE Ǆ ǅ", "*");
    replace("\\((?:[^()]++|(?R))*\\)", "f(a(b)c) + (d", "()");
    replace("\\X", "e\xcc\x81\xf0\x9f\x87\xab\xf0\x9f\x87\xb7!", "[$0]");
    replace("(?[ [a-z] - [aeiou] ])", "consonants", "_");
    replace("a", "bad \xff text", "b");
    replace("(unclosed", "", "");
    replace("[z-a]", "", "");
    replace("(?<=a+)b", "", "");
    return 0;
}
