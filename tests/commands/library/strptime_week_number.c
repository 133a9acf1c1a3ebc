// run: $CC -w $SRC -o t && ./t
#define _GNU_SOURCE
#include <stdio.h>
#include <time.h>
static void t(const char *s, const char *f) { struct tm m = {0}; char *r = strptime(s, f, &m); printf("%s as %s: ", s, f); if (r) printf("%d-%d-%d yday %d\n", m.tm_year + 1900, m.tm_mon + 1, m.tm_mday, m.tm_yday); else puts("no match"); }
int main(void) { t("2024 10 3", "%Y %U %w"); t("2024 10 Wed", "%Y %W %a"); t("20240313", "%4Y%2m%2d"); t("2024 073", "%Y %j"); }
