/* The Gregorian calendar, extended both ways, and time zones. Days and seconds count from the start of 1970. */
#pragma once
#include "../internal.h"
#include <time.h>

enum { HOUR = 3600, DAY = 24 * HOUR };

static inline long floor_divide(long n, long divisor) { return n / divisor - (n % divisor < 0); }
static inline int floor_modulo(long n, int divisor) { return (int)(n - floor_divide(n, divisor) * divisor); }
static inline bool is_leap(long year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

/* 0 is Sunday. */
static inline int weekday(long day) { return floor_modulo(day + 4, 7); }

/* The first day of a month, which counts from 0 and may lie outside its year. */
long __klc_first_of_month(long year, long month);

struct date {
    long year;
    int month, day_of_month;
};

struct date __klc_date_of(long day);

/* How clocks are set during some period. */
struct local_time {
    /* Seconds east of Greenwich. */
    int offset;
    bool is_daylight;
    const char *name;
};

/* These are for whoever holds ZONE_LOCK. The first is tzset, and the second has tzname and its fellows describe a time.
 */
void __klc_load_zone(void);
void __klc_publish_local_time(time_t time, struct local_time local);
/* In the zone that was loaded last. */
struct local_time __klc_local_time_at(time_t time);
