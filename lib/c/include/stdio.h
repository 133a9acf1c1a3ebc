#ifndef _STDIO_H
#define _STDIO_H
#include <features.h>
typedef __builtin_va_list va_list;
typedef struct _IO_FILE FILE;
/* To a program it is a complete type, as C99 has it, with nothing to see inside. */
#ifndef __KLC_IS_THE_LIBRARY
struct _IO_FILE {
    long __hidden[27];
};
#endif
typedef struct {
    off_t __offset;
    long __state;
} fpos_t;
extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define L_ctermid 9
#define TMP_MAX 238328
#define P_tmpdir "/tmp"
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
int printf(const char *, ...) __KLC_PRINTF(1, 2), fprintf(FILE *, const char *, ...) __KLC_PRINTF(2, 3);
int sprintf(char *, const char *, ...) __KLC_PRINTF(2, 3), dprintf(int, const char *, ...) __KLC_PRINTF(2, 3);
int snprintf(char *, size_t, const char *, ...) __KLC_PRINTF(3, 4);
int asprintf(char **, const char *, ...) __KLC_PRINTF(2, 3);
int vprintf(const char *, va_list), vfprintf(FILE *, const char *, va_list), vdprintf(int, const char *, va_list);
int vsprintf(char *, const char *, va_list), vsnprintf(char *, size_t, const char *, va_list);
int vasprintf(char **, const char *, va_list);
int scanf(const char *, ...) __KLC_SYMBOL(__isoc99_scanf) __KLC_SCANF(1, 2);
int fscanf(FILE *, const char *, ...) __KLC_SYMBOL(__isoc99_fscanf) __KLC_SCANF(2, 3);
int sscanf(const char *, const char *, ...) __KLC_SYMBOL(__isoc99_sscanf) __KLC_SCANF(2, 3);
int vscanf(const char *, va_list) __KLC_SYMBOL(__isoc99_vscanf);
int vfscanf(FILE *, const char *, va_list) __KLC_SYMBOL(__isoc99_vfscanf);
int vsscanf(const char *, const char *, va_list) __KLC_SYMBOL(__isoc99_vsscanf);
FILE *fopen(const char *, const char *), *freopen(const char *, const char *, FILE *), *fdopen(int, const char *);
FILE *tmpfile(void), *popen(const char *, const char *);
FILE *fmemopen(void *, size_t, const char *), *open_memstream(char **, size_t *);
int fclose(FILE *), pclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *), fileno(FILE *);
int fgetc(FILE *), getc(FILE *), getchar(void), ungetc(int, FILE *);
int fputc(int, FILE *), putc(int, FILE *), putchar(int), fputs(const char *, FILE *), puts(const char *);
int getc_unlocked(FILE *), getchar_unlocked(void), putc_unlocked(int, FILE *), putchar_unlocked(int);
char *fgets(char *, int, FILE *), *gets(char *), *tmpnam(char *), *ctermid(char *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
size_t fread_unlocked(void *, size_t, size_t, FILE *), fwrite_unlocked(const void *, size_t, size_t, FILE *);
ssize_t getline(char **, size_t *, FILE *), getdelim(char **, size_t *, int, FILE *);
int fseek(FILE *, long, int), fseeko(FILE *, off_t, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
long ftell(FILE *), ftello(FILE *);
void rewind(FILE *), clearerr(FILE *), perror(const char *), flockfile(FILE *), funlockfile(FILE *);
void setbuf(FILE *, char *), setbuffer(FILE *, char *, size_t), setlinebuf(FILE *);
int setvbuf(FILE *, char *, int, size_t), ftrylockfile(FILE *), getw(FILE *), putw(int, FILE *);
int remove(const char *), rename(const char *, const char *), renameat(int, const char *, int, const char *);
int fgetc_unlocked(FILE *), fputc_unlocked(int, FILE *), fflush_unlocked(FILE *);
#ifdef __KLC_NAMES_WITH_64
typedef long off64_t;
typedef fpos_t fpos64_t;
FILE *fopen64(const char *, const char *), *freopen64(const char *, const char *, FILE *), *tmpfile64(void);
int fseeko64(FILE *, off_t, int), fgetpos64(FILE *, fpos64_t *), fsetpos64(FILE *, const fpos64_t *);
off_t ftello64(FILE *);
#endif
#ifdef _GNU_SOURCE
#define L_cuserid 9
#define SEEK_DATA 3
#define SEEK_HOLE 4
#define RENAME_NOREPLACE 1
#define RENAME_EXCHANGE 2
#define RENAME_WHITEOUT 4
typedef ssize_t cookie_read_function_t(void *, char *, size_t), cookie_write_function_t(void *, const char *, size_t);
typedef int cookie_seek_function_t(void *, off_t *, int), cookie_close_function_t(void *);
typedef struct {
    cookie_read_function_t *read;
    cookie_write_function_t *write;
    cookie_seek_function_t *seek;
    cookie_close_function_t *close;
} cookie_io_functions_t;
FILE *fopencookie(void *, const char *, cookie_io_functions_t);
int fputs_unlocked(const char *, FILE *);
char *fgets_unlocked(char *, int, FILE *);
struct obstack;
int obstack_printf(struct obstack *, const char *, ...) __KLC_PRINTF(2, 3);
int obstack_vprintf(struct obstack *, const char *, va_list), fcloseall(void);
int renameat2(int, const char *, int, const char *, unsigned);
#endif
int feof_unlocked(FILE *), ferror_unlocked(FILE *), fileno_unlocked(FILE *);
void clearerr_unlocked(FILE *);
char *tempnam(const char *, const char *), *cuserid(char *), *tmpnam_r(char *);
#endif
