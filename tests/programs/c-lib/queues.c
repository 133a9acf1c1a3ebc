/* The lists of <sys/queue.h>. */
#include <stdio.h>
#include <sys/queue.h>

struct item {
    int number;
    SLIST_ENTRY(item) single;
    STAILQ_ENTRY(item) waiting;
    LIST_ENTRY(item) both;
    TAILQ_ENTRY(item) tail;
};

#define SHOW(each, ...) \
    each(item, __VA_ARGS__) printf("%d ", item->number); \
    putchar('\n')

int main(void) {
    static struct item items[8];
    struct item *item;
    SLIST_HEAD(, item) stack = SLIST_HEAD_INITIALIZER(stack);
    STAILQ_HEAD(, item) queue = STAILQ_HEAD_INITIALIZER(queue);
    LIST_HEAD(, item) list = LIST_HEAD_INITIALIZER(list);
    TAILQ_HEAD(tails, item) deque = TAILQ_HEAD_INITIALIZER(deque), other = TAILQ_HEAD_INITIALIZER(other);
    for (item = items; item < items + 8; item++) item->number = item - items;
    for (item = items; item < items + 5; item++) {
        SLIST_INSERT_HEAD(&stack, item, single);
        STAILQ_INSERT_TAIL(&queue, item, waiting);
        LIST_INSERT_HEAD(&list, item, both);
        TAILQ_INSERT_TAIL(&deque, item, tail);
    }
    SLIST_REMOVE(&stack, &items[2], item, single);
    SLIST_REMOVE_HEAD(&stack, single);
    SLIST_INSERT_AFTER(&items[0], &items[5], single);
    SHOW(SLIST_FOREACH, &stack, single);

    STAILQ_REMOVE(&queue, &items[4], item, waiting);
    STAILQ_REMOVE_HEAD(&queue, waiting);
    STAILQ_INSERT_TAIL(&queue, &items[5], waiting);
    STAILQ_INSERT_HEAD(&queue, &items[6], waiting);
    SHOW(STAILQ_FOREACH, &queue, waiting);

    LIST_INSERT_BEFORE(&items[4], &items[5], both);
    LIST_INSERT_AFTER(&items[0], &items[6], both);
    LIST_REMOVE(&items[2], both);
    SHOW(LIST_FOREACH, &list, both);

    TAILQ_REMOVE(&deque, &items[4], tail);
    TAILQ_INSERT_BEFORE(&items[0], &items[5], tail);
    TAILQ_INSERT_AFTER(&deque, &items[3], &items[6], tail);
    TAILQ_INSERT_HEAD(&other, &items[7], tail);
    TAILQ_CONCAT(&deque, &other, tail);
    SHOW(TAILQ_FOREACH, &deque, tail);
    SHOW(TAILQ_FOREACH_REVERSE, &deque, tails, tail);
    printf("%d %d\n", TAILQ_EMPTY(&other), TAILQ_LAST(&other, tails) == NULL);
}
