/* The shell's word expansion, which the shell does once the text is known to be only words. */
#include "../internal.h"
#include <fcntl.h>
#include <paths.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

/* Reads up to and past `closer`, which is 0 for the whole text, and gives an error or 0. Where quoting is doubtful, a
 * command substitution counts as one. */
static int check(const char **text, char closer, bool is_quoted, int flags) {
    for (char c; (c = *(*text)++) != closer;) {
        const char *p = *text;
        int error = 0;
        if (!c || (c == '\\' && !*p)) return WRDE_SYNTAX;
        if (c == '\\') {
            /* The shell would join the lines, and with them a $ and a (. */
            if (*p == '\n' && flags & WRDE_NOCMD) return WRDE_BADCHAR;
            ++*text;
        } else if (c == '\'' && !is_quoted) {
            if (!(p = strchr(p, '\''))) return WRDE_SYNTAX;
            *text = p + 1;
        } else if (c == '"') {
            error = check(text, '"', true, flags);
        } else if (c == '$' && p[0] == '(' && p[1] == '(') {
            *text += 2;
            error = check(text, ')', true, flags);
            if (!error && *(*text)++ != ')') error = WRDE_SYNTAX;
        } else if (c == '`' || (c == '$' && *p == '(')) {
            *text += c == '$';
            error = flags & WRDE_NOCMD ? WRDE_CMDSUB : check(text, c == '$' ? ')' : '`', false, flags);
        } else if (c == '$' && *p == '{') {
            ++*text;
            error = check(text, '}', is_quoted, flags);
        } else if (c == '$' && *p == '\'' && flags & WRDE_NOCMD && !is_quoted) {
            /* Shells disagree on where $'...' ends. */
            error = WRDE_BADCHAR;
        } else if (c == '(' && closer == ')') {
            error = check(text, ')', is_quoted, flags);
        } else if (!closer && strchr("\n|&;<>(){}", c)) {
            error = WRDE_BADCHAR;
        }
        if (error) return error;
    }
    return 0;
}

/* The shell writes a mark and then the words, each ended by a zero. */
static FILE *start_shell(const char *text, int flags, pid_t *shell) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0) return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (!error && !(flags & WRDE_SHOWERR))
        error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, _PATH_DEVNULL, O_WRONLY, 0);
    char *arguments[] = {
        "sh", flags & WRDE_UNDEF ? "-uc" : "-c", "eval \"set --; printf '%s\\\\0' mark $1\"", "sh", (char *)text, NULL};
    if (!error) error = posix_spawn(shell, _PATH_BSHELL, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = error ? NULL : fdopen(ends[0], "r");
    if (!output) close(ends[0]);
    return output;
}

static char *next_word(FILE *output) {
    char *word = NULL;
    if (getdelim(&word, &(size_t){0}, 0, output) > 0) return word;
    free(word);
    return NULL;
}

static int read_words(FILE *output, wordexp_t *words, int flags) {
    char *word = next_word(output);
    if (!word) return flags & WRDE_UNDEF ? WRDE_BADVAL : WRDE_SYNTAX;
    free(word);
    do {
        char **grown = reallocarray(words->we_wordv, words->we_offs + words->we_wordc + 1, sizeof *grown);
        if (!grown) return words->we_wordc -= words->we_wordc > 0, WRDE_NOSPACE;
        words->we_wordv = memset(grown, 0, words->we_offs * sizeof *grown);
        grown[words->we_offs + words->we_wordc] = word = next_word(output);
        if (word) words->we_wordc++;
    } while (word);
    return 0;
}

int wordexp(const char *text, wordexp_t *words, int flags) {
    DEFER_CANCELLING;
    if (flags & WRDE_REUSE) wordfree(words);
    int error = check(&(const char *){text}, 0, false, flags);
    if (error) return error;
    if (!(flags & WRDE_APPEND)) *words = (wordexp_t){.we_offs = flags & WRDE_DOOFFS ? words->we_offs : 0};
    pid_t shell;
    FILE *output = start_shell(text, flags, &shell);
    if (!output) return WRDE_NOSPACE;
    error = read_words(output, words, flags);
    fclose(output);
    while (waitpid(shell, NULL, 0) < 0 && errno == EINTR) continue;
    return error;
}

void wordfree(wordexp_t *words) {
    for (size_t i = 0; words->we_wordv && i < words->we_wordc; i++) free(words->we_wordv[words->we_offs + i]);
    free(words->we_wordv);
    words->we_wordv = NULL;
    words->we_wordc = 0;
}
