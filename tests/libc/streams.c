/* Random reads, writes and seeks on a file in each mode. */
#include "random.h"

static char bytes[100000];

static size_t any_size(void) { return below(below(20) ? 60 : below(4) ? 6000 : sizeof bytes - 1); }

static unsigned digest(const char *from, size_t size) {
    unsigned sum = 0;
    while (size--) sum = sum * 31 + *from++;
    return sum;
}

static void read_once(FILE *file) {
    static char *line;
    static size_t capacity;
    long count;
    int c;
    switch (below(6)) {
    case 0: count = fread(bytes, 1, any_size(), file), printf("fread %ld %u", count, digest(bytes, count)); break;
    case 1: printf("fgets %u", fgets(bytes, 2 + below(80), file) ? digest(bytes, strlen(bytes)) : 0); break;
    case 2:
        count = getline(&line, &capacity, file), printf("getline %ld %u", count, count > 0 ? digest(line, count) : 0);
        break;
    case 3: c = -1, count = fscanf(file, "%4d", &c), printf("fscanf %ld %d", count, c); break;
    case 4: printf("ungetc %d", ungetc(getc(file), file)); break;
    default: printf("getc %d", getc(file));
    }
}

static void write_once(FILE *file) {
    size_t size = any_size();
    random_text(bytes, size, "0123456789 abcdefgh\n");
    switch (below(4)) {
    case 0: printf("fwrite %zu", fwrite(bytes, 1, size, file)); break;
    case 1: printf("fputs %d", fputs(bytes, file) >= 0); break;
    case 2: printf("fprintf %d", fprintf(file, "%5zu%s", size, bytes)); break;
    default: printf("putc %d", putc('x', file));
    }
}

static void seek_once(FILE *file) {
    long distance = any_size();
    switch (below(4)) {
    case 0: printf("set %d\n", fseek(file, distance, SEEK_SET)); break;
    case 1: printf("forward %d\n", fseek(file, distance, SEEK_CUR)); break;
    case 2: printf("back %d\n", fseek(file, distance < ftell(file) ? -distance : 0, SEEK_CUR)); break;
    default: printf("end %d\n", fseek(file, 0, SEEK_END));
    }
}

int main(void) {
    static const char *const modes[] = {"w", "r", "r+", "w+", "a", "a+", "r"};
    static const int bufferings[] = {_IOFBF, _IOFBF, _IOFBF, _IOLBF, _IONBF};
    for (int i = 0; i < 70 * ROUNDS; i++) {
        const char *mode = modes[i % COUNT_OF(modes)];
        FILE *file = fopen("data", mode);
        setvbuf(file, NULL, PICK(bufferings), 0);
        for (int run = 0; run < 30; run++, seek_once(file)) {
            int reads = mode[1] ? below(2) : *mode == 'r';
            for (int step = below(8); step >= 0; step--) {
                (reads ? read_once : write_once)(file);
                printf(" at %ld, end %d, error %d\n", ftell(file), feof(file), ferror(file));
            }
        }
        printf("%s closed %d\n", mode, fclose(file));
    }
}
