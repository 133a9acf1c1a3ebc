/* Environment variables. */
#include "../internal.h"
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static bool defines(const char *entry, const char *name, size_t length) {
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

static char **find(const char *name, size_t length) {
    for (char **entry = environ; entry && *entry; entry++)
        if (**entry == *name && defines(*entry, name, length)) return entry;
    return NULL;
}

static bool is_valid_name(const char *name) { return name && *name && !strchr(name, '='); }

char *getenv(const char *name) {
    size_t length = strlen(name);
    char **entry = find(name, length);
    return entry ? *entry + length + 1 : NULL;
}

char *secure_getenv(const char *name) { return getauxval(AT_SECURE) ? NULL : getenv(name); }

static int append(char *entry) {
    /* The array that we allocated last. The kernel's, or one that the program put in environ, is not ours to resize. */
    static char **owned;
    size_t count = 0;
    while (environ && environ[count]) count++;
    bool is_owned = environ == owned;
    char **grown = realloc(is_owned ? owned : NULL, (count + 2) * sizeof *grown);
    if (!grown) return -1;
    if (!is_owned && count) memcpy(grown, environ, count * sizeof *grown);
    grown[count] = entry;
    grown[count + 1] = NULL;
    environ = owned = grown;
    return 0;
}

int putenv(char *entry) {
    char *equals = strchr(entry, '=');
    if (!equals) return unsetenv(entry);
    HOLD_GLOBAL(ENVIRONMENT_LOCK);
    char **existing = find(entry, equals - entry);
    if (!existing) return append(entry);
    *existing = entry;
    return 0;
}

/* A replaced entry is never freed, since the program may still hold what getenv gave it. */
int setenv(const char *name, const char *value, int overwrite) {
    if (!is_valid_name(name)) return fail(EINVAL);
    const char *old = getenv(name);
    if (old && (!overwrite || strcmp(old, value) == 0)) return 0;
    char *entry = malloc(strlen(name) + strlen(value) + 2);
    if (!entry) return -1;
    strcpy(stpcpy(stpcpy(entry, name), "="), value);
    if (putenv(entry) == 0) return 0;
    free(entry);
    return -1;
}

int unsetenv(const char *name) {
    if (!is_valid_name(name)) return fail(EINVAL);
    HOLD_GLOBAL(ENVIRONMENT_LOCK);
    if (!environ) return 0;
    size_t length = strlen(name);
    char **kept = environ;
    for (char **entry = environ; *entry; entry++)
        if (!defines(*entry, name, length)) *kept++ = *entry;
    *kept = NULL;
    return 0;
}

int clearenv(void) {
    environ = NULL;
    return 0;
}
