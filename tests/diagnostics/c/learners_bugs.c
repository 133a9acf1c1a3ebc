// options: -Wall -Wextra
#include <stdlib.h>
struct node { struct node *next; };
enum colour { RED, GREEN, BLUE, COLOURS __attribute__((unused)) };
void fill(int *), act(void);

int total(int *list, size_t count) {
    int sum;
    for (int i = 0; i < count; i++) sum += list[i];
    return sum;
}

void release(struct node *first) {
    for (struct node *node = first; node; node = node->next) free(node);
}

void twice(char *text, int again) {
    free(text);
    if (again) free(text);
}

void paint(enum colour colour) {
    switch (colour) {
    case RED:
        act();
    case GREEN:
        act();
    }
}

/* None of these draws a warning. */
int innocent(int choice, unsigned limit, char *text, unsigned char small) {
    int some, filled, self = self, last;
    if (choice) some = 1;
    fill(&filled);
    for (int i = 0; i < 3; i++) {
        if (i) filled += last;
        last = i;
    }
    free(text);
    text = malloc(2);
    if (!choice) free(text);
    switch (choice) {
    case 1: act(); /* fall through */
    case 2: act(); __attribute__((fallthrough));
    case 3: abort();
    case 4: act();
    case 5: break;
    }
    return (choice ? some + *text : 0) + (small < limit) + ((choice & 7) < limit) + (choice == 5u) + self;
}
