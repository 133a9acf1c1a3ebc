/* Time zones: POSIX's TZ strings, and the TZif files of the zone database (RFC 9636). Leap seconds are ignored. */
#include "calendar.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *tzname[2] = {"UTC", "UTC"};
long timezone;
int daylight;

/* A day of each year and a time on it: "Jn", "n" or "Mmonth.week.weekday", then "/time". */
struct change {
    char form;
    int month, week, day, time;
};

struct rule {
    struct local_time standard, summer;
    struct change start, end;
};

enum { HEADER_SIZE = 44, TYPE_SIZE = 6, LARGEST_FILE = 1 << 20 };

static struct {
    /* What TZ was when this was loaded, or NULL if it was not set. */
    const char *setting;
    bool is_loaded;
    /* From a file: the moments at which the clocks changed, and for each the index of the type that followed. */
    unsigned char *file;
    const unsigned char *moments, *indices, *types;
    size_t moment_count, moment_size;
    const char *names;
    /* For all time after the last moment. */
    bool has_rule;
    struct rule rule;
} zone;

/* A copy that lasts, as tm_zone must when the zone changes. Each text is copied once. */
static char *lasting(const char *text, size_t length) {
    static struct entry {
        struct entry *next;
        char text[];
    } * entries;
    struct entry *entry = entries;
    while (entry && (strncmp(entry->text, text, length) || entry->text[length])) entry = entry->next;
    if (entry) return entry->text;
    if (!(entry = malloc(sizeof *entry + length + 1))) return "";
    *(char *)mempcpy(entry->text, text, length) = 0;
    entry->next = entries;
    return (entries = entry)->text;
}

static bool accept(const char **p, char c) { return **p == c && ++*p; }

static int parse_number(const char **p) {
    int n = 0;
    for (; is_digit(**p); ++*p) n = MIN(n, 999) * 10 + (**p - '0');
    return n;
}

/* time: [+ | -] hours [: minutes [: seconds]] */
static int parse_time(const char **p) {
    bool is_negative = !accept(p, '+') && accept(p, '-');
    int seconds = parse_number(p) * HOUR;
    if (accept(p, ':')) seconds += parse_number(p) * 60;
    if (accept(p, ':')) seconds += parse_number(p);
    return is_negative ? -seconds : seconds;
}

/* name: letters | < anything > */
static const char *parse_name(const char **p) {
    bool is_quoted = accept(p, '<');
    const char *start = *p;
    while (is_quoted ? **p && **p != '>' : digit_value(**p) - 10 < 26) ++*p;
    size_t length = *p - start;
    accept(p, '>');
    return length >= 3 ? lasting(start, length) : NULL;
}

static void parse_change(const char **p, struct change *change) {
    if (!accept(p, ',')) return;
    *change = (struct change){.form = accept(p, 'M') ? 'M' : accept(p, 'J') ? 'J' : 0};
    if (change->form == 'M') {
        change->month = parse_number(p), accept(p, '.');
        change->week = parse_number(p), accept(p, '.');
    }
    change->day = parse_number(p);
    change->time = accept(p, '/') ? parse_time(p) : 2 * HOUR;
}

/* rule: name time [name [time] [, change , change]]
 * Times count westwards. Without changes, those of the United States apply. */
static bool parse_rule(const char *p, struct rule *rule) {
    *rule = (struct rule){.start = {'M', 3, 2, 0, 2 * HOUR}, .end = {'M', 11, 1, 0, 2 * HOUR}};
    if (!(rule->standard.name = parse_name(&p))) return false;
    rule->standard.offset = -parse_time(&p);
    if (!(rule->summer.name = parse_name(&p))) return true;
    rule->summer.is_daylight = true;
    rule->summer.offset = *p && *p != ',' ? -parse_time(&p) : rule->standard.offset + HOUR;
    parse_change(&p, &rule->start);
    parse_change(&p, &rule->end);
    return true;
}

static time_t reading_at_change(const struct change *change, long year) {
    long day = __klc_first_of_month(year, change->form == 'M' ? change->month - 1 : 0);
    if (change->form == 'M') {
        day += floor_modulo(change->day - weekday(day), 7) + 7 * (change->week - 1);
        if (day >= __klc_first_of_month(year, change->month))
            day -= 7; /* week 5 is the last, even if it is the fourth */
    } else {
        day += change->day - (change->form == 'J' && (change->day < 60 || !is_leap(year)));
    }
    return day * DAY + change->time;
}

static struct local_time apply_rule(const struct rule *rule, time_t time) {
    if (!rule->summer.name) return rule->standard;
    long year = __klc_date_of(floor_divide(time + rule->standard.offset, DAY)).year;
    time_t start = reading_at_change(&rule->start, year) - rule->standard.offset;
    time_t end = reading_at_change(&rule->end, year) - rule->summer.offset;
    bool is_summer = start < end ? time >= start && time < end : time >= start || time < end;
    return is_summer ? rule->summer : rule->standard;
}

static long big_endian(const unsigned char *bytes, size_t size) {
    long value = (signed char)bytes[0];
    for (size_t i = 1; i < size; i++) value = value * 256 + bytes[i];
    return value;
}

/* Takes a header and the data that it describes. Gives their end, or NULL if they are damaged. */
static const unsigned char *parse_block(const unsigned char *block, const unsigned char *end, size_t moment_size) {
    if (end - block < HEADER_SIZE || memcmp(block, "TZif", 4) != 0) return NULL;
    enum { UNIVERSAL_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, MOMENTS, TYPES, NAME_BYTES, COUNTS };
    size_t count[COUNTS];
    for (int i = 0; i < COUNTS; i++) count[i] = (uint32_t)big_endian(block + 20 + 4 * i, 4);
    size_t size = HEADER_SIZE + count[MOMENTS] * (moment_size + 1) + count[TYPES] * TYPE_SIZE + count[NAME_BYTES] +
                  count[LEAP_SECONDS] * (moment_size + 4) + count[STANDARD_FLAGS] + count[UNIVERSAL_FLAGS];
    if (size > (size_t)(end - block) || !count[TYPES]) return NULL;
    zone.moment_count = count[MOMENTS];
    zone.moment_size = moment_size;
    zone.moments = block + HEADER_SIZE;
    zone.indices = zone.moments + count[MOMENTS] * moment_size;
    zone.types = zone.indices + count[MOMENTS];
    zone.names = (const char *)zone.types + count[TYPES] * TYPE_SIZE;
    for (size_t i = 0; i < count[MOMENTS]; i++)
        if (zone.indices[i] >= count[TYPES]) return NULL;
    for (size_t i = 0; i < count[TYPES]; i++)
        if (zone.types[i * TYPE_SIZE + 5] >= count[NAME_BYTES]) return NULL;
    return block + size;
}

/* From version 2 on, a block with 32-bit moments is followed by one with 64-bit moments, and then by a rule. */
static bool parse_file(const unsigned char *file, size_t size) {
    const unsigned char *end = file + size, *rest = parse_block(file, end, 4);
    if (rest && file[4]) rest = parse_block(rest, end, 8);
    zone.has_rule = rest && *rest == '\n' && parse_rule((const char *)rest + 1, &zone.rule);
    return rest;
}

static bool load_file(const char *name) {
    char path[PATH_MAX] = "";
    if (*name != '/') {
        const char *directory = secure_getenv("TZDIR");
        strlcat(path, directory ? directory : "/usr/share/zoneinfo", sizeof path);
        strlcat(path, "/", sizeof path);
    }
    int descriptor =
        strlcat(path, name, sizeof path) < sizeof path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0) return false;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && status.st_size <= LARGEST_FILE) zone.file = malloc(status.st_size + 1);
    ssize_t size = zone.file ? read(descriptor, zone.file, status.st_size) : -1;
    close(descriptor);
    if (size < 0) return false;
    zone.file[size] = 0;
    return parse_file(zone.file, size);
}

static struct local_time type_number(unsigned index) {
    const unsigned char *type = zone.types + index * TYPE_SIZE;
    const char *name = zone.names + type[5];
    return (struct local_time){(int)big_endian(type, 4), type[4], lasting(name, strlen(name))};
}

struct local_time __klc_local_time_at(time_t time) {
    size_t passed = 0;
    for (size_t limit = zone.moment_count; passed < limit;) {
        size_t middle = (passed + limit) / 2;
        if (big_endian(zone.moments + middle * zone.moment_size, zone.moment_size) <= time)
            passed = middle + 1;
        else
            limit = middle;
    }
    if (passed == zone.moment_count && zone.has_rule) return apply_rule(&zone.rule, time);
    return type_number(passed ? zone.indices[passed - 1] : 0);
}

void __klc_publish_local_time(time_t time, struct local_time local) {
    tzname[local.is_daylight] = (char *)local.name;
    size_t count = zone.moment_count;
    if (!zone.has_rule || (count && time < big_endian(zone.moments + (count - 1) * zone.moment_size, zone.moment_size)))
        return;
    daylight = zone.rule.summer.name != NULL;
    timezone = -zone.rule.standard.offset;
}

/* The variables describe the latest standard time and the latest daylight time. */
static void set_variables(void) {
    struct local_time latest[2] = {zone.has_rule ? zone.rule.standard : type_number(0)};
    for (size_t i = 0; i < zone.moment_count; i++) {
        struct local_time local = type_number(zone.indices[i]);
        latest[local.is_daylight] = local;
    }
    if (zone.has_rule && zone.rule.summer.name) latest[1] = zone.rule.summer;
    daylight = latest[1].name != NULL;
    timezone = -latest[0].offset;
    tzname[0] = (char *)latest[0].name;
    tzname[1] = (char *)latest[daylight].name;
}

void tzset(void) {
    HOLD_GLOBAL(ZONE_LOCK);
    __klc_load_zone();
}

void __klc_load_zone(void) {
    const char *setting = getenv("TZ");
    if (zone.is_loaded && (setting && zone.setting ? strcmp(setting, zone.setting) == 0 : setting == zone.setting))
        return;
    DEFER_CANCELLING;
    int saved = errno;
    free(zone.file);
    zone.file = NULL;
    zone.setting = setting ? lasting(setting, strlen(setting)) : NULL;
    zone.is_loaded = true;
    const char *name = !setting ? "/etc/localtime" : setting + (*setting == ':');
    if (!*name || !load_file(name)) {
        zone.moment_count = 0;
        zone.has_rule = true;
        if (!parse_rule(name, &zone.rule)) zone.rule.standard.name = "UTC";
    }
    set_variables();
    errno = saved;
}
