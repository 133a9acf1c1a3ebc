// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) { setenv("TZ", "Europe/London", 1); time_t t = 0; struct tm *m = localtime(&t); printf("%s %s\n", m->tm_zone, tzname[m->tm_isdst]); setenv("TZ", "Europe/Moscow", 1); t = 1500000000; m = localtime(&t);printf("%s %s %ld %d\n", m->tm_zone, tzname[m->tm_isdst], timezone, daylight); }
