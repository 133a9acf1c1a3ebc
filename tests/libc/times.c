/* Dates in several zones, from the zone database and from rules. */
#include "random.h"
#include <time.h>

static void show(const struct tm *time) {
    char text[512];
    strftime(text, sizeof text,
             "%c|%A %B %C %D %F %g %G %I %j %k %l %p %P %r %R %u %U %V %w %W %y %z %Z|%-d %_m %^a %#Z %5H %10b %Ey %q",
             time);
    printf("%s %d\n", text, time->tm_isdst);
}

int main(void) {
    static const char *const zones[] = {"UTC0",
                                        "",
                                        "America/New_York",
                                        ":Europe/London",
                                        "Australia/Lord_Howe",
                                        "Asia/Kolkata",
                                        "CET-1CEST,M3.5.0,M10.5.0/3",
                                        "NZST-12NZDT,M9.5.0,M4.1.0/3",
                                        "<+0330>-3:30",
                                        "AAA3BBB1,J60/1:30,300"};
    for (size_t zone = 0; zone < COUNT_OF(zones); zone++) {
        setenv("TZ", zones[zone], 1);
        tzset();
        printf("%s: %s %s %ld %d\n", zones[zone], tzname[0], tzname[1], timezone, daylight);
        for (int i = 0; i < 500 * ROUNDS; i++) {
            /* glibc applies no rule before 1970. */
            time_t moment = (time_t)(next() % 6000000000) - (strchr(zones[zone], ',') ? -40000000 : 2000000000);
            struct tm local, parsed = {0};
            show(localtime_r(&moment, &local));
            printf("%s%ld\n", ctime(&moment), mktime(&local) - moment);
            local.tm_mon += (int)below(30) - 3, local.tm_mday += (int)below(100) - 50;
            local.tm_hour = 12, local.tm_isdst = -1;
            printf("%ld ", mktime(&local));
            show(&local);

            moment = (time_t)(next() % 200000000000) - 30000000000;
            char text[100];
            strftime(text, sizeof text, "%d %B %Y, %I:%M:%S %p", gmtime(&moment));
            printf("%s %d", text, strptime(text, "%d %b %Y, %r", &parsed) != NULL);
            printf(" %d %d", parsed.tm_wday, parsed.tm_yday);
            printf(" %ld\n", timegm(&parsed) - moment);
        }
    }
}
