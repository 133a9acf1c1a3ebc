/* getdate, which tries the formats in the file that DATEMSK names, and takes what they leave open from the present. */
#include "calendar.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { NO_VARIABLE = 1, CANNOT_OPEN, CANNOT_STAT, NOT_A_FILE, CANNOT_READ, NO_MEMORY, NO_MATCH, INVALID };
enum { UNSET = INT_MIN };

int getdate_err;

static int match_any(FILE *formats, const char *text, struct tm *date) {
    char *format = NULL;
    int error = NO_MATCH;
    for (size_t capacity; error && getline(&format, &capacity, formats) > 0;) {
        *date = (struct tm){UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, .tm_isdst = -1};
        /* The format's newline takes the spaces at the end. */
        const char *rest = strptime(text + strspn(text, " \t"), format, date);
        if (rest && !rest[strspn(rest, " \t")]) error = 0;
    }
    free(format);
    return error && ferror(formats) ? CANNOT_READ : error;
}

/* A weekday, a month or a time alone means the next such. */
static int complete(struct tm *date, const struct tm *now) {
    if (date->tm_hour == UNSET && date->tm_min == UNSET && date->tm_sec == UNSET)
        date->tm_hour = now->tm_hour, date->tm_min = now->tm_min, date->tm_sec = now->tm_sec;
    date->tm_hour = MAX(date->tm_hour, 0), date->tm_min = MAX(date->tm_min, 0), date->tm_sec = MAX(date->tm_sec, 0);
    bool has_month = date->tm_mon != UNSET;
    if (date->tm_year == UNSET)
        date->tm_year = now->tm_year + (has_month && date->tm_mday == UNSET && date->tm_mon < now->tm_mon);
    if (!has_month) date->tm_mon = now->tm_mon;
    long first = __klc_first_of_month(date->tm_year + 1900L, date->tm_mon);
    if (date->tm_mday != UNSET) {
        if (first + date->tm_mday > __klc_first_of_month(date->tm_year + 1900L, date->tm_mon + 1)) return INVALID;
    } else {
        date->tm_mday = has_month ? 1 : now->tm_mday;
        if (date->tm_wday != UNSET)
            date->tm_mday += floor_modulo(date->tm_wday - weekday(first + date->tm_mday - 1), 7);
        else if (!has_month && date->tm_hour < now->tm_hour)
            date->tm_mday++;
    }
    return mktime(date) == -1 ? INVALID : 0;
}

static int find_date(const char *text, struct tm *date) {
    const char *path = getenv("DATEMSK");
    struct stat status;
    if (!path || !*path) return NO_VARIABLE;
    if (stat(path, &status) < 0) return CANNOT_STAT;
    if (!S_ISREG(status.st_mode)) return NOT_A_FILE;
    FILE *formats = fopen(path, "re");
    if (!formats) return CANNOT_OPEN;
    int error = match_any(formats, text, date);
    fclose(formats);
    return error ? error : complete(date, localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
}

struct tm *getdate(const char *text) {
    static struct tm date;
    int error = find_date(text, &date);
    if (error) getdate_err = error;
    return error ? NULL : &date;
}
