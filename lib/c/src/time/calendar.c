/* Between seconds and dates.
 *
 * The arithmetic counts years from the 1st of March, which puts the leap day last and gives every five months 153 days
 * (Hatcher, "Simple formulae for Julian day numbers and calendar dates", 1984). */
#include "calendar.h"

enum { DAYS_IN_400_YEARS = 146097, DAYS_IN_4_YEARS = 1461, DAYS_FROM_MARCH_OF_YEAR_0 = 719468 };

long __klc_first_of_month(long year, long month) {
    year += floor_divide(month - 2, 12);
    long leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    return 365 * year + leap_days + (153 * floor_modulo(month - 2, 12) + 2) / 5 - DAYS_FROM_MARCH_OF_YEAR_0;
}

struct date __klc_date_of(long day) {
    long quarter_days = 4 * (day + DAYS_FROM_MARCH_OF_YEAR_0) + 3,
         century = floor_divide(quarter_days, DAYS_IN_400_YEARS);
    int in_century = floor_modulo(quarter_days, DAYS_IN_400_YEARS) | 3;
    int fifths = 5 * (in_century % DAYS_IN_4_YEARS / 4) + 2, month = fifths / 153 + 2;
    return (struct date){100 * century + in_century / DAYS_IN_4_YEARS + month / 12, month % 12, fifths % 153 / 5 + 1};
}

/* No year that fits an int is this many seconds away. */
static bool is_far(time_t time) { return time > 1L << 57 || time < -(1L << 57); }

static struct tm *break_down(time_t time, struct local_time local, struct tm *result) {
    if (is_far(time)) return fail_null(EOVERFLOW);
    long day = floor_divide(time + local.offset, DAY);
    int second = floor_modulo(time + local.offset, DAY);
    struct date date = __klc_date_of(day);
    if (date.year - 1900 != (int)(date.year - 1900)) return fail_null(EOVERFLOW);
    *result = (struct tm){
        .tm_sec = second % 60,
        .tm_min = second / 60 % 60,
        .tm_hour = second / HOUR,
        .tm_mday = date.day_of_month,
        .tm_mon = date.month,
        .tm_year = (int)(date.year - 1900),
        .tm_wday = weekday(day),
        .tm_yday = (int)(day - __klc_first_of_month(date.year, 0)),
        .tm_isdst = local.is_daylight,
        .tm_gmtoff = local.offset,
        .tm_zone = local.name,
    };
    return result;
}

struct tm *gmtime_r(const time_t *time, struct tm *result) {
    return break_down(*time, (struct local_time){.name = "GMT"}, result);
}

static struct tm *break_down_locally(time_t time, struct tm *result) {
    if (is_far(time)) return fail_null(EOVERFLOW);
    struct local_time local = __klc_local_time_at(time);
    __klc_publish_local_time(time, local);
    return break_down(time, local, result);
}

struct tm *localtime_r(const time_t *time, struct tm *result) {
    HOLD_GLOBAL(ZONE_LOCK);
    __klc_load_zone();
    return break_down_locally(*time, result);
}

static struct tm shared_result;

struct tm *gmtime(const time_t *time) {
    return gmtime_r(time, &shared_result);
}
struct tm *localtime(const time_t *time) {
    return localtime_r(time, &shared_result);
}

static time_t seconds_on_clock(const struct tm *fields) {
    long day = __klc_first_of_month(fields->tm_year + 1900L, fields->tm_mon) + fields->tm_mday - 1;
    return day * DAY + (long)fields->tm_hour * HOUR + fields->tm_min * 60L + fields->tm_sec;
}

time_t timegm(struct tm *fields) {
    time_t time = seconds_on_clock(fields);
    return gmtime_r(&time, fields) ? time : -1;
}

/* The offset of the nearest period of daylight or of standard time, for a program that insists on one out of season. */
static int nearest_offset(time_t time, bool is_daylight) {
    for (long distance = 0; distance < 10 * 366 * DAY; distance += 7 * DAY) {
        for (int direction = -1; direction <= 1; direction += 2) {
            struct local_time local = __klc_local_time_at(time + direction * distance);
            if (local.is_daylight == is_daylight) return local.offset;
        }
    }
    return __klc_local_time_at(time).offset + (is_daylight ? HOUR : -HOUR);
}

/* Around a change of the clocks, a reading may be shown twice or never. Then the earlier setting is taken, unless
 * tm_isdst asks for the other. */
static int offset_for_reading(time_t reading, int wants_daylight) {
    struct local_time before = __klc_local_time_at(reading - DAY), after = __klc_local_time_at(reading + DAY);
    bool fits_before = __klc_local_time_at(reading - before.offset).offset == before.offset;
    bool fits_after = __klc_local_time_at(reading - after.offset).offset == after.offset;
    struct local_time local = fits_after && !fits_before ? after : before;
    if (wants_daylight < 0 || local.is_daylight == (wants_daylight > 0)) return local.offset;
    return nearest_offset(reading - local.offset, wants_daylight > 0);
}

time_t mktime(struct tm *fields) {
    HOLD_GLOBAL(ZONE_LOCK);
    __klc_load_zone();
    time_t reading = seconds_on_clock(fields), time = reading - offset_for_reading(reading, fields->tm_isdst);
    return break_down_locally(time, fields) ? time : -1;
}

time_t timelocal(struct tm *fields) { return mktime(fields); }
