#ifndef _SHADOW_H
#define _SHADOW_H
#include <paths.h>
#include <stdio.h>
#define SHADOW _PATH_SHADOW
struct spwd {
    char *sp_namp, *sp_pwdp;
    long sp_lstchg, sp_min, sp_max, sp_warn, sp_inact, sp_expire;
    unsigned long sp_flag;
};
struct spwd *getspnam(const char *), *getspent(void), *fgetspent(FILE *), *sgetspent(const char *);
int getspnam_r(const char *, struct spwd *, char *, size_t, struct spwd **), putspent(const struct spwd *, FILE *);
void setspent(void), endspent(void);
int lckpwdf(void), ulckpwdf(void);
#endif
