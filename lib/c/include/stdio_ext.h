#ifndef _STDIO_EXT_H
#define _STDIO_EXT_H
#include <stdio.h>
#define FSETLOCKING_QUERY 0
#define FSETLOCKING_INTERNAL 1
#define FSETLOCKING_BYCALLER 2
size_t __fpending(FILE *), __fbufsize(FILE *), __freadahead(FILE *);
void __fpurge(FILE *), __fseterr(FILE *), __freadptrinc(FILE *, size_t), _flushlbf(void);
int __freading(FILE *), __fwriting(FILE *), __freadable(FILE *), __fwritable(FILE *), __flbf(FILE *);
int __fsetlocking(FILE *, int);
const char *__freadptr(FILE *, size_t *);
#endif
