/* Writes a JSON document into a growing buffer, parses it into a tree, walks the tree and frees it. */
#include "input.h"
#include <ctype.h>

typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

static void append(Buffer *buffer, char c) {
    if (buffer->length == buffer->capacity)
        buffer->bytes = realloc(buffer->bytes, buffer->capacity = 2 * buffer->capacity + 16);
    buffer->bytes[buffer->length++] = c;
}

static void append_text(Buffer *buffer, const char *text) {
    while (*text) append(buffer, *text++);
}

static void generate(Buffer *out, int depth) {
    static const char *const words[] = {
        "\"name\"", "\"a longer string value\"", "\"tab\\t\"", "\"identifier\"", "true", "false", "null"};
    unsigned kind = random_below(depth ? 5 : 2);
    if (kind == 0) {
        for (int digits = 1 + random_below(7); digits; digits--) append(out, '1' + random_below(9));
    } else if (kind == 1) {
        append_text(out, words[random_below(7)]);
    } else {
        append(out, kind == 2 ? '[' : '{');
        for (int left = 2 + random_below(8); left--; append_text(out, left ? ",\n  " : "")) {
            if (kind != 2) append_text(out, words[random_below(4)]), append_text(out, ": ");
            generate(out, depth - 1);
        }
        append(out, kind == 2 ? ']' : '}');
    }
}

typedef struct Json {
    enum { NOTHING, TRUTH, NUMBER, STRING, ARRAY, OBJECT } type;
    long number;
    char *key, *string;
    struct Json *first, *next;
} Json;

typedef struct {
    const char *at;
    int line;
} Parser;

static char peek(Parser *parser) {
    for (; isspace((unsigned char)*parser->at); parser->at++) parser->line += *parser->at == '\n';
    return *parser->at;
}

static char *parse_string(Parser *parser) {
    Buffer text = {0};
    for (parser->at++; *parser->at != '"'; parser->at++) {
        if (*parser->at != '\\')
            append(&text, *parser->at);
        else
            append(&text, *++parser->at == 't' ? '\t' : *parser->at);
    }
    parser->at++;
    append(&text, 0);
    return text.bytes;
}

static Json *parse(Parser *parser) {
    Json *json = calloc(1, sizeof *json), **link = &json->first;
    char c = peek(parser);
    switch (c) {
    case '"': json->type = STRING, json->string = parse_string(parser); break;
    case '[':
    case '{':
        json->type = c == '[' ? ARRAY : OBJECT;
        do {
            parser->at++;
            char *key = NULL;
            if (json->type == OBJECT) peek(parser), key = parse_string(parser), peek(parser), parser->at++;
            (*link = parse(parser))->key = key;
            link = &(*link)->next;
        } while (peek(parser) == ',');
        parser->at++;
        break;
    default:
        if (strncmp(parser->at, "true", 4) == 0)
            json->type = TRUTH, json->number = 1, parser->at += 4;
        else if (strncmp(parser->at, "false", 5) == 0)
            json->type = TRUTH, parser->at += 5;
        else if (strncmp(parser->at, "null", 4) == 0)
            parser->at += 4;
        else
            for (json->type = NUMBER; isdigit((unsigned char)*parser->at);)
                json->number = json->number * 10 + (*parser->at++ - '0');
    }
    return json;
}

static long sum_and_free(Json *json) {
    long sum = 0;
    for (Json *next; json; json = next) {
        sum += json->number + (json->string ? strlen(json->string) : 0) + sum_and_free(json->first);
        if (json->key && strcmp(json->key, "name") == 0) sum++;
        next = json->next;
        free(json->key), free(json->string), free(json);
    }
    return sum;
}

int main(void) {
    long total = 0, lines = 0;
    for (int round = 0; round < 150; round++) {
        Buffer text = {0};
        generate(&text, 7);
        append(&text, 0);
        for (int i = 0; i < 3; i++) {
            Parser parser = {text.bytes, 1};
            total += sum_and_free(parse(&parser));
            lines += parser.line;
        }
        free(text.bytes);
    }
    printf("%ld %ld\n", total, lines);
}
