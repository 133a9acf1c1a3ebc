/* Copying, joining and splitting strings. */
#include "../internal.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *stpcpy(char *to, const char *from) { return (char *)mempcpy(to, from, strlen(from) + 1) - 1; }
char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }

char *stpncpy(char *to, const char *from, size_t size) {
    size_t length = strnlen(from, size);
    return memset(mempcpy(to, from, length), 0, size - length);
}

char *strncpy(char *to, const char *from, size_t size) {
    stpncpy(to, from, size);
    return to;
}

char *strcat(char *to, const char *from) {
    strcpy(to + strlen(to), from);
    return to;
}

static char *copy_terminated(char *to, const char *from, size_t length) {
    memcpy(to, from, length);
    to[length] = 0;
    return to;
}

char *strncat(char *to, const char *from, size_t limit) {
    copy_terminated(to + strlen(to), from, strnlen(from, limit));
    return to;
}

size_t strlcpy(char *to, const char *from, size_t size) {
    size_t length = strlen(from);
    if (size) copy_terminated(to, from, MIN(length, size - 1));
    return length;
}

size_t strlcat(char *to, const char *from, size_t size) {
    size_t length = strnlen(to, size);
    return length + strlcpy(to + length, from, size - length);
}

char *strdup(const char *string) {
    size_t size = strlen(string) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, string, size) : NULL;
}

char *strndup(const char *string, size_t limit) {
    size_t length = strnlen(string, limit);
    char *copy = malloc(length + 1);
    return copy ? copy_terminated(copy, string, length) : NULL;
}

char *strsep(char **rest, const char *separators) {
    char *token = *rest;
    if (!token) return NULL;
    char *end = token + strcspn(token, separators);
    *rest = *end ? end + 1 : NULL;
    if (*end) *end = 0;
    return token;
}

char *strtok_r(char *string, const char *separators, char **rest) {
    if (!string && !(string = *rest)) return NULL;
    char *token = string + strspn(string, separators), *end = token + strcspn(token, separators);
    *rest = *end ? end + 1 : end;
    if (*end) *end = 0;
    return *token ? token : NULL;
}

char *strtok(char *string, const char *separators) {
    static char *rest;
    return strtok_r(string, separators, &rest);
}

/* The length of a path without the slashes at its end, but for a first one. */
static size_t without_slashes(const char *path, size_t length) {
    while (length > 1 && path[length - 1] == '/') length--;
    return length;
}

static size_t without_last_name(const char *path, size_t length) {
    while (length && path[length - 1] != '/') length--;
    return length;
}

char *basename(const char *path) { return (char *)path + without_last_name(path, strlen(path)); }

/* POSIX's basename. */
char *__xpg_basename(char *path) {
    if (!path || !*path) return ".";
    size_t length = without_slashes(path, strlen(path));
    if (path[length]) path[length] = 0;
    return length == 1 ? path : path + without_last_name(path, length);
}

char *dirname(char *path) {
    size_t length = path ? without_last_name(path, without_slashes(path, strlen(path))) : 0;
    if (!length) return ".";
    length = without_slashes(path, length);
    if (path[length]) path[length] = 0;
    return path;
}

void swab(const void *from_bytes, void *to_bytes, ssize_t size) {
    const char *from = from_bytes;
    char *to = to_bytes;
    for (ssize_t i = 0; i + 1 < size; i += 2) {
        char first = from[i];
        to[i] = from[i + 1];
        to[i + 1] = first;
    }
}

int ffsll(long long bits) { return bits ? __builtin_ctzll(bits) + 1 : 0; }
int ffsl(long bits) { return ffsll(bits); }
int ffs(int bits) { return ffsll(bits); }
