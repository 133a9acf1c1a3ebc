/* Dates as text (C17 7.27.3), with POSIX's and GNU's conversions, flags and widths. */
#include "../number/number.h"
#include "calendar.h"
#include <ctype.h>
#include <langinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a conversion is short for, or NULL. */
static const char *expansion(char letter) {
    switch (letter) {
    case 'c': return nl_langinfo(D_T_FMT);
    case 'D':
    case 'x': return nl_langinfo(D_FMT);
    case 'F': return "%Y-%m-%d";
    case 'r': return nl_langinfo(T_FMT_AMPM);
    case 'R': return "%H:%M";
    case 'T':
    case 'X': return nl_langinfo(T_FMT);
    default: return NULL;
    }
}

static const char *name(nl_item first, int index, int count) {
    return index >= 0 && index < count ? nl_langinfo(first + index) : "?";
}

/* ISO 8601: a week starts on Monday, and belongs to the year that its Thursday is in. */
struct iso_week {
    long year;
    int number;
};

static struct iso_week iso_week(const struct tm *time) {
    long year = time->tm_year + 1900L;
    int thursday = time->tm_yday - (time->tm_wday + 6) % 7 + 3;
    if (thursday < 0)
        thursday += 365 + is_leap(--year);
    else if (thursday >= 365 + is_leap(year))
        thursday -= 365 + is_leap(year++);
    return (struct iso_week){year, thursday / 7 + 1};
}

/* A text or, without one, a number, with the width and padding that it has unless the format says otherwise. */
struct field {
    const char *text;
    long number;
    int width;
    char padding;
};

static struct field text(const char *text) { return (struct field){text, 0, 0, ' '}; }
static struct field digits(long number, int width) { return (struct field){NULL, number, width, '0'}; }
static struct field spaced(long number) { return (struct field){NULL, number, 2, ' '}; }

/* The padding is 0 if the letter is not a conversion. */
static struct field field_for(char letter, const struct tm *time) {
    long year = time->tm_year + 1900L;
    switch (letter) {
    case 'a': return text(name(ABDAY_1, time->tm_wday, 7));
    case 'A': return text(name(DAY_1, time->tm_wday, 7));
    case 'b':
    case 'h': return text(name(ABMON_1, time->tm_mon, 12));
    case 'B': return text(name(MON_1, time->tm_mon, 12));
    case 'C': return digits(floor_divide(year, 100), 1);
    case 'd': return digits(time->tm_mday, 2);
    case 'e': return spaced(time->tm_mday);
    case 'g': return digits(floor_modulo(iso_week(time).year, 100), 2);
    case 'G': return digits(iso_week(time).year, 1);
    case 'H': return digits(time->tm_hour, 2);
    case 'I': return digits((time->tm_hour + 11) % 12 + 1, 2);
    case 'j': return digits(time->tm_yday + 1, 3);
    case 'k': return spaced(time->tm_hour);
    case 'l': return spaced((time->tm_hour + 11) % 12 + 1);
    case 'm': return digits(time->tm_mon + 1, 2);
    case 'M': return digits(time->tm_min, 2);
    case 'n': return text("\n");
    case 'p': return text(time->tm_hour < 12 ? "AM" : "PM");
    case 'P': return text(time->tm_hour < 12 ? "am" : "pm");
    case 's': return digits(mktime((struct tm[]){*time}), 1);
    case 'S': return digits(time->tm_sec, 2);
    case 't': return text("\t");
    case 'u': return digits((time->tm_wday + 6) % 7 + 1, 1);
    case 'U': return digits((time->tm_yday + 7 - time->tm_wday) / 7, 2);
    case 'V': return digits(iso_week(time).number, 2);
    case 'w': return digits(time->tm_wday, 1);
    case 'W': return digits((time->tm_yday + 7 - (time->tm_wday + 6) % 7) / 7, 2);
    case 'y': return digits(floor_modulo(year, 100), 2);
    case 'Y': return digits(year, 1);
    case 'z':
        return time->tm_isdst < 0 ? text("") : digits(time->tm_gmtoff / HOUR * 100 + time->tm_gmtoff / 60 % 60, 5);
    case 'Z':
        return text(time->tm_zone ? time->tm_zone : time->tm_isdst < 0 ? "" : (tzset(), tzname[time->tm_isdst > 0]));
    case '%': return text("%");
    default: return (struct field){0};
    }
}

/* What does not fit is dropped. */
struct buffer {
    char *bytes;
    size_t length, size;
};

static void put(struct buffer *buffer, char c, long count) {
    for (; count > 0 && buffer->length < buffer->size; count--) buffer->bytes[buffer->length++] = c;
}

static void put_field(struct buffer *buffer, struct field field, bool shows_plus, int (*change_case)(int)) {
    char number[24] = {0}, sign = field.text ? 0 : field.number < 0 ? '-' : shows_plus ? '+' : 0;
    if (!field.text) {
        __klc_write_digits(number, labs(field.number), count_digits(labs(field.number)));
        field.text = number;
    }
    long padding = field.width - (long)strlen(field.text) - (sign != 0);
    if (field.padding == ' ') put(buffer, ' ', padding);
    put(buffer, sign, sign != 0);
    if (field.padding == '0') put(buffer, '0', padding);
    for (const char *p = field.text; *p; p++) put(buffer, change_case ? change_case(*p) : *p, 1);
}

/* conversion: % {_ | - | 0 | ^ | #} [width] [E | O] letter
 * Takes the address of the % and gives that of the last byte. */
static const char *put_conversion(struct buffer *buffer, const char *percent, const struct tm *time) {
    char padding = 0, casing = 0, expanded[64];
    const char *p = percent + 1;
    for (; *p && strchr("_-0^#", *p); p++) *(*p == '^' || *p == '#' ? &casing : &padding) = *p;
    int width = 0;
    for (; is_digit(*p); p++) width = MIN(width, 1 << 20) * 10 + (*p - '0');
    if (*p == 'E' || *p == 'O') p++;

    const char *longer = expansion(*p);
    struct field field =
        longer ? (strftime(expanded, sizeof expanded, longer, time), text(expanded)) : field_for(*p, time);
    if (!field.padding) {
        put(buffer, '%', 1);
        return percent;
    }
    field.width = padding == '-' ? width : MAX(width, field.width);
    if (padding) field.padding = padding == '0' ? '0' : ' ';
    put_field(buffer, field, *p == 'z', !casing ? NULL : casing == '#' && (*p == 'p' || *p == 'Z') ? tolower : toupper);
    return p;
}

size_t strftime(char *result, size_t size, const char *format, const struct tm *time) {
    struct buffer buffer = {result, 0, size};
    for (; *format; format++) {
        if (*format == '%')
            format = put_conversion(&buffer, format, time);
        else
            put(&buffer, *format, 1);
    }
    if (buffer.length == size) return 0;
    result[buffer.length] = 0;
    return buffer.length;
}

enum { ASCTIME_SIZE = 26 };

static char *write_asctime(const struct tm *time, char *result, size_t size) {
    if (!time) return fail_null(EINVAL);
    int length = snprintf(result, size, "%s %s%3d %.2d:%.2d:%.2d %ld\n", name(ABDAY_1, time->tm_wday, 7),
                          name(ABMON_1, time->tm_mon, 12), time->tm_mday, time->tm_hour, time->tm_min, time->tm_sec,
                          time->tm_year + 1900L);
    return (size_t)length < size ? result : fail_null(EOVERFLOW);
}

char *asctime(const struct tm *time) {
    static char result[80];
    return write_asctime(time, result, sizeof result);
}

char *asctime_r(const struct tm *time, char *result) { return write_asctime(time, result, ASCTIME_SIZE); }
char *ctime(const time_t *time) { return asctime(localtime(time)); }
char *ctime_r(const time_t *time, char *result) { return asctime_r(localtime_r(time, &(struct tm){0}), result); }

/* strptime's input, which is NULL after a mismatch, and what can be settled only once all of it has been read. */
struct reader {
    const char *next;
    struct tm *time;
    int century;
    /* From %U or %W: the week, and the day that weeks start on. */
    int week, first_weekday;
    bool has_short_year, is_twelve_hour, is_afternoon, has_date, has_day, has_weekday, has_year_day;
};

static int read_number(struct reader *reader, int least, int most, int most_digits) {
    const char *p = reader->next;
    while (is_space(*p)) p++;
    const char *first = p;
    int n = 0;
    while (is_digit(*p) && p - first < most_digits && n * 10 <= most) n = n * 10 + (*p++ - '0');
    reader->next = p > first && n >= least && n <= most ? p : NULL;
    return n;
}

static int read_name(struct reader *reader, nl_item full, nl_item abbreviated, int count) {
    for (int i = 0; i < 2 * count; i++) {
        const char *word = nl_langinfo((i < count ? full : abbreviated) + i % count);
        if (strncasecmp(reader->next, word, strlen(word)) != 0) continue;
        reader->next += strlen(word);
        return i % count;
    }
    reader->next = NULL;
    return 0;
}

/* offset: Z | (+ | -) hh [[:] mm] */
static long read_offset(struct reader *reader) {
    while (is_space(*reader->next)) reader->next++;
    char sign = *reader->next++;
    if (sign == 'Z') return 0;
    if (sign != '+' && sign != '-') return reader->next = NULL, 0;
    long seconds = read_number(reader, 0, 99, 2) * HOUR;
    if (reader->next && *reader->next == ':') reader->next++;
    if (reader->next && is_digit(*reader->next)) seconds += read_number(reader, 0, 59, 2) * 60;
    return sign == '-' ? -seconds : seconds;
}

static void read_seconds(struct reader *reader) {
    char *end;
    time_t seconds = strtol(reader->next, &end, 10);
    reader->next = end != reader->next && localtime_r(&seconds, reader->time) ? end : NULL;
}

static void read_conversion(struct reader *reader, char letter) {
    struct tm *time = reader->time;
    reader->has_date |= letter && strchr("bBhCdemyY", letter);
    reader->has_weekday |= letter && strchr("aAuw", letter);
    switch (letter) {
    case 'a':
    case 'A': time->tm_wday = read_name(reader, DAY_1, ABDAY_1, 7); break;
    case 'b':
    case 'B':
    case 'h': time->tm_mon = read_name(reader, MON_1, ABMON_1, 12); break;
    case 'C': reader->century = read_number(reader, 0, 99, 2); break;
    case 'd':
    case 'e': time->tm_mday = read_number(reader, 1, 31, 2), reader->has_day = true; break;
    case 'H':
    case 'k': time->tm_hour = read_number(reader, 0, 23, 2), reader->is_twelve_hour = false; break;
    case 'I':
    case 'l': time->tm_hour = read_number(reader, 1, 12, 2) % 12, reader->is_twelve_hour = true; break;
    case 'j': time->tm_yday = read_number(reader, 1, 366, 3) - 1, reader->has_year_day = true; break;
    case 'm': time->tm_mon = read_number(reader, 1, 12, 2) - 1; break;
    case 'M': time->tm_min = read_number(reader, 0, 59, 2); break;
    case 'p': reader->is_afternoon = read_name(reader, AM_STR, AM_STR, 2); break;
    case 's': read_seconds(reader); break;
    case 'S': time->tm_sec = read_number(reader, 0, 61, 2); break;
    case 'u': time->tm_wday = read_number(reader, 1, 7, 1) % 7; break;
    case 'w': time->tm_wday = read_number(reader, 0, 6, 1); break;
    case 'g': read_number(reader, 0, 99, 2); break;
    case 'G': read_number(reader, 0, 9999, 4); break;
    case 'V': read_number(reader, 0, 53, 2); break;
    case 'U':
    case 'W': reader->week = read_number(reader, 0, 53, 2), reader->first_weekday = letter == 'W'; break;
    case 'y': time->tm_year = (read_number(reader, 0, 99, 2) + 31) % 100 + 69, reader->has_short_year = true; break;
    case 'Y': time->tm_year = read_number(reader, 0, 9999, 4) - 1900, reader->has_short_year = false; break;
    case 'z': time->tm_gmtoff = read_offset(reader); break;
    case 'Z': reader->next += strcspn(reader->next, " \t\n"); break;
    default: reader->next = letter == '%' && *reader->next == '%' ? reader->next + 1 : NULL;
    }
}

static void read_format(struct reader *reader, const char *format) {
    for (; reader->next && *format; format++) {
        bool is_conversion = *format == '%';
        if (is_conversion) format += 1 + strspn(format + 1, "_-^#EO0123456789");
        if (is_conversion ? *format == 'n' || *format == 't' : is_space(*format)) {
            while (is_space(*reader->next)) reader->next++;
        } else if (!is_conversion) {
            reader->next = *reader->next == *format ? reader->next + 1 : NULL;
        } else if (expansion(*format)) {
            read_format(reader, expansion(*format));
        } else {
            read_conversion(reader, *format);
        }
    }
}

char *strptime(const char *input, const char *format, struct tm *time) {
    struct reader reader = {.next = input, .time = time, .century = -1, .week = -1};
    read_format(&reader, format);
    if (!reader.next) return NULL;
    if (reader.is_twelve_hour && reader.is_afternoon) time->tm_hour += 12;
    if (reader.century >= 0)
        time->tm_year = (reader.century - 19) * 100 + (reader.has_short_year ? time->tm_year % 100 : 0);
    if (reader.week >= 0 && reader.has_weekday && !reader.has_year_day && !reader.has_day) {
        int first_week =
            floor_modulo(reader.first_weekday - weekday(__klc_first_of_month(time->tm_year + 1900L, 0)), 7);
        time->tm_yday = first_week + 7 * (reader.week - 1) + floor_modulo(time->tm_wday - reader.first_weekday, 7);
        reader.has_date = reader.has_year_day = true;
    }
    /* getdate marks the fields that are still open with numbers far out of range. */
    if (reader.has_date && time->tm_year != INT_MIN &&
        (reader.has_year_day || (time->tm_mon != INT_MIN && time->tm_mday != INT_MIN))) {
        long year = time->tm_year + 1900L, new_year = __klc_first_of_month(year, 0);
        long day = reader.has_year_day ? new_year + time->tm_yday
                                       : __klc_first_of_month(year, time->tm_mon) + time->tm_mday - 1;
        if (reader.has_year_day)
            time->tm_mon = __klc_date_of(day).month, time->tm_mday = __klc_date_of(day).day_of_month;
        if (!reader.has_weekday) time->tm_wday = weekday(day);
        time->tm_yday = (int)(day - new_year);
    }
    return (char *)reader.next;
}
