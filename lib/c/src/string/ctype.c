/* Classes of characters. A byte past ASCII is in no class, in either locale. */
#include "../internal.h"
#include <ctype.h>

int isdigit(int c) { return is_digit(c); }
int isupper(int c) { return (unsigned)c - 'A' < 26; }
int islower(int c) { return (unsigned)c - 'a' < 26; }
int isalpha(int c) { return islower(c | 32); }
int isblank(int c) { return (c == ' ') | (c == '\t'); }
int iscntrl(int c) { return ((unsigned)c < ' ') | (c == 127); }
int isprint(int c) { return (unsigned)c - ' ' < 95; }
int isgraph(int c) { return (unsigned)c - '!' < 94; }
int isascii(int c) { return (unsigned)c < 128; }
int toascii(int c) { return c & 127; }
int tolower(int c) { return c + (isupper(c) << 5); }
int toupper(int c) { return c - (islower(c) << 5); }
int _tolower(int c) { return tolower(c); }
int _toupper(int c) { return toupper(c); }

/* A class of several ranges is quicker to look up than to test. EOF becomes 255, which is in none. */
static const bool spaces[256] = {['\t' ... '\r'] = 1, [' '] = 1};
static const bool alphanumerics[256] = {['0' ... '9'] = 1, ['A' ... 'Z'] = 1, ['a' ... 'z'] = 1};
static const bool hexadecimal_digits[256] = {['0' ... '9'] = 1, ['A' ... 'F'] = 1, ['a' ... 'f'] = 1};
static const bool punctuation[256] = {['!' ... '/'] = 1, [':' ... '@'] = 1, ['[' ... '`'] = 1, ['{' ... '~'] = 1};

int isspace(int c) { return spaces[(unsigned char)c]; }
int isalnum(int c) { return alphanumerics[(unsigned char)c]; }
int isxdigit(int c) { return hexadecimal_digits[(unsigned char)c]; }
int ispunct(int c) { return punctuation[(unsigned char)c]; }
