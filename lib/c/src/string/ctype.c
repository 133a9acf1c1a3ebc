/* Classes of characters. A byte past ASCII is in no class, in either locale. */
#include "../internal.h"
#include <ctype.h>

int isdigit(int c) { return is_digit(c); }
int isspace(int c) { return is_space(c); }
int isupper(int c) { return (unsigned)c - 'A' < 26; }
int islower(int c) { return (unsigned)c - 'a' < 26; }
int isalpha(int c) { return islower(c | 32); }
int isalnum(int c) { return isalpha(c) | is_digit(c); }
int isxdigit(int c) { return is_digit(c) | ((unsigned)(c | 32) - 'a' < 6); }
int isblank(int c) { return (c == ' ') | (c == '\t'); }
int iscntrl(int c) { return ((unsigned)c < ' ') | (c == 127); }
int isprint(int c) { return (unsigned)c - ' ' < 95; }
int isgraph(int c) { return (unsigned)c - '!' < 94; }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int isascii(int c) { return (unsigned)c < 128; }
int toascii(int c) { return c & 127; }
int tolower(int c) { return c + (isupper(c) << 5); }
int toupper(int c) { return c - (islower(c) << 5); }
int _tolower(int c) { return tolower(c); }
int _toupper(int c) { return toupper(c); }
