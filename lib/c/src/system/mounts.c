/* Tables of file systems, in the form of fstab(5). */
#include "../internal.h"
#include <mntent.h>
#include <stdlib.h>
#include <string.h>

FILE *setmntent(const char *path, const char *mode) {
    char closing_mode[16];
    snprintf(closing_mode, sizeof closing_mode, "%.8se", mode);
    return fopen(path, closing_mode);
}

int endmntent(FILE *file) {
    if (file) fclose(file);
    return 1;
}

/* A space within a field is written \040, and so on. */
static char *next_field(char **rest) {
    char *field = strtok_r(NULL, " \t\n", rest), *to = field;
    if (!field) return "";
    for (const char *from = field; (*to = *from++); to++) {
        if (*to == '\\' && strspn(from, "01234567") >= 3) {
            *to = (char)((from[0] - '0') << 6 | (from[1] - '0') << 3 | (from[2] - '0'));
            from += 3;
        } else if (*to == '\\' && *from == '\\') {
            from++;
        }
    }
    return field;
}

static bool parse_line(char *line, struct mntent *entry) {
    entry->mnt_fsname = next_field(&line);
    if (!*entry->mnt_fsname || *entry->mnt_fsname == '#') return false;
    entry->mnt_dir = next_field(&line);
    entry->mnt_type = next_field(&line);
    entry->mnt_opts = next_field(&line);
    entry->mnt_freq = atoi(next_field(&line));
    entry->mnt_passno = atoi(next_field(&line));
    return true;
}

struct mntent *getmntent_r(FILE *file, struct mntent *entry, char *line, int size) {
    while (fgets(line, size, file)) {
        /* What does not fit of a line is dropped. */
        if (!strchr(line, '\n'))
            for (int c = 0; c != '\n' && c != EOF;) c = getc(file);
        if (parse_line(line, entry)) return entry;
    }
    return NULL;
}

struct mntent *getmntent(FILE *file) {
    static struct mntent entry;
    static char *line;
    static size_t capacity;
    while (getline(&line, &capacity, file) > 0)
        if (parse_line(line, &entry)) return &entry;
    return NULL;
}

int addmntent(FILE *file, const struct mntent *entry) {
    if (fseek(file, 0, SEEK_END)) return 1;
    const char *fields[] = {entry->mnt_fsname, entry->mnt_dir, entry->mnt_type, entry->mnt_opts};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        for (const char *p = fields[i]; *p; p++) fprintf(file, strchr(" \t\n\\", *p) ? "\\%03o" : "%c", *p);
        putc(' ', file);
    }
    return fprintf(file, "%d %d\n", entry->mnt_freq, entry->mnt_passno) < 0 || fflush(file);
}

char *hasmntopt(const struct mntent *entry, const char *name) {
    for (char *option = entry->mnt_opts;; option++) {
        size_t length = strcspn(option, ",="), wanted = strlen(name);
        if (wanted >= length && strncmp(option, name, wanted) == 0 && strchr(",=", option[wanted])) return option;
        if (!(option = strchr(option, ','))) return NULL;
    }
}
