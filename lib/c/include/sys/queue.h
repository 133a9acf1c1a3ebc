/* BSD's intrusive lists, as queue(7) describes them. A `prev` or `last` points at the link that leads to an element. */
#ifndef _SYS_QUEUE_H
#define _SYS_QUEUE_H
#include <features.h>
/* clang-format off */
#define SLIST_HEAD(name, type) struct name { struct type *slh_first; }
#define SLIST_HEAD_INITIALIZER(head) {NULL}
#define SLIST_ENTRY(type) struct { struct type *sle_next; }
#define SLIST_FIRST(head) ((head)->slh_first)
#define SLIST_NEXT(item, field) ((item)->field.sle_next)
#define SLIST_EMPTY(head) (!SLIST_FIRST(head))
#define SLIST_INIT(head) ((void)(SLIST_FIRST(head) = NULL))
#define SLIST_FOREACH(item, head, field) for ((item) = SLIST_FIRST(head); (item); (item) = SLIST_NEXT(item, field))
#define SLIST_INSERT_HEAD(head, item, field) __QUEUE_LINK(SLIST_FIRST(head), item, field.sle_next)
#define SLIST_INSERT_AFTER(old, item, field) __QUEUE_LINK(SLIST_NEXT(old, field), item, field.sle_next)
#define SLIST_REMOVE_HEAD(head, field) SLIST_REMOVE(head, SLIST_FIRST(head), , field)
#define SLIST_REMOVE(head, item, type, field) __QUEUE_UNLINK(SLIST_FIRST(head), item, field.sle_next, )

#define STAILQ_HEAD(name, type) struct name { struct type *stqh_first, **stqh_last; }
#define STAILQ_HEAD_INITIALIZER(head) {NULL, &(head).stqh_first}
#define STAILQ_ENTRY(type) struct { struct type *stqe_next; }
#define STAILQ_FIRST(head) ((head)->stqh_first)
#define STAILQ_NEXT(item, field) ((item)->field.stqe_next)
#define STAILQ_EMPTY(head) (!STAILQ_FIRST(head))
#define STAILQ_INIT(head) ((void)(*((head)->stqh_last = &STAILQ_FIRST(head)) = NULL))
#define STAILQ_FOREACH(item, head, field) for ((item) = STAILQ_FIRST(head); (item); (item) = STAILQ_NEXT(item, field))
#define STAILQ_INSERT_HEAD(head, item, field) __STAILQ_INSERT(head, STAILQ_FIRST(head), item, field)
#define STAILQ_INSERT_TAIL(head, item, field) __STAILQ_INSERT(head, *(head)->stqh_last, item, field)
#define STAILQ_INSERT_AFTER(head, old, item, field) __STAILQ_INSERT(head, STAILQ_NEXT(old, field), item, field)
#define STAILQ_REMOVE_HEAD(head, field) STAILQ_REMOVE(head, STAILQ_FIRST(head), , field)
#define STAILQ_REMOVE(head, item, type, field) \
    __QUEUE_UNLINK(STAILQ_FIRST(head), item, field.stqe_next, if (!*__link) (head)->stqh_last = __link)
#define STAILQ_CONCAT(head, other) \
    do { if ((*(head)->stqh_last = STAILQ_FIRST(other))) (head)->stqh_last = (other)->stqh_last; \
         STAILQ_INIT(other); } while (0)

#define SIMPLEQ_HEAD STAILQ_HEAD
#define SIMPLEQ_HEAD_INITIALIZER STAILQ_HEAD_INITIALIZER
#define SIMPLEQ_ENTRY STAILQ_ENTRY
#define SIMPLEQ_FIRST STAILQ_FIRST
#define SIMPLEQ_NEXT STAILQ_NEXT
#define SIMPLEQ_EMPTY STAILQ_EMPTY
#define SIMPLEQ_INIT STAILQ_INIT
#define SIMPLEQ_FOREACH STAILQ_FOREACH
#define SIMPLEQ_INSERT_HEAD STAILQ_INSERT_HEAD
#define SIMPLEQ_INSERT_TAIL STAILQ_INSERT_TAIL
#define SIMPLEQ_INSERT_AFTER STAILQ_INSERT_AFTER
#define SIMPLEQ_REMOVE_HEAD STAILQ_REMOVE_HEAD
#define SIMPLEQ_REMOVE STAILQ_REMOVE
#define sqh_first stqh_first
#define sqh_last stqh_last
#define sqe_next stqe_next

#define LIST_HEAD(name, type) struct name { struct type *lh_first; }
#define LIST_HEAD_INITIALIZER(head) {NULL}
#define LIST_ENTRY(type) struct { struct type *le_next, **le_prev; }
#define LIST_FIRST(head) ((head)->lh_first)
#define LIST_NEXT(item, field) ((item)->field.le_next)
#define LIST_EMPTY(head) (!LIST_FIRST(head))
#define LIST_INIT(head) ((void)(LIST_FIRST(head) = NULL))
#define LIST_FOREACH(item, head, field) for ((item) = LIST_FIRST(head); (item); (item) = LIST_NEXT(item, field))
#define LIST_INSERT_HEAD(head, item, field) __QUEUE_SPLICE(LIST_FIRST(head), item, field.le, (void)0)
#define LIST_INSERT_AFTER(old, item, field) __QUEUE_SPLICE(LIST_NEXT(old, field), item, field.le, (void)0)
#define LIST_INSERT_BEFORE(old, item, field) __QUEUE_SPLICE(*(old)->field.le_prev, item, field.le, (void)0)
#define LIST_REMOVE(item, field) __QUEUE_CUT(item, field.le, (void)0)

#define TAILQ_HEAD(name, type) struct name { struct type *tqh_first, **tqh_last; }
#define TAILQ_HEAD_INITIALIZER(head) {NULL, &(head).tqh_first}
#define TAILQ_ENTRY(type) struct { struct type *tqe_next, **tqe_prev; }
#define TAILQ_FIRST(head) ((head)->tqh_first)
#define TAILQ_NEXT(item, field) ((item)->field.tqe_next)
#define TAILQ_LAST(head, name) __TAILQ_OWNER((head)->tqh_last)
#define TAILQ_PREV(item, name, field) __TAILQ_OWNER((item)->field.tqe_prev)
#define TAILQ_EMPTY(head) (!TAILQ_FIRST(head))
#define TAILQ_INIT(head) ((void)(*((head)->tqh_last = &TAILQ_FIRST(head)) = NULL))
#define TAILQ_FOREACH(item, head, field) for ((item) = TAILQ_FIRST(head); (item); (item) = TAILQ_NEXT(item, field))
#define TAILQ_FOREACH_REVERSE(item, head, name, field) \
    for ((item) = TAILQ_LAST(head, name); (item); (item) = TAILQ_PREV(item, name, field))
#define TAILQ_INSERT_HEAD(head, item, field) __TAILQ_INSERT(head, TAILQ_FIRST(head), item, field)
#define TAILQ_INSERT_TAIL(head, item, field) __TAILQ_INSERT(head, *(head)->tqh_last, item, field)
#define TAILQ_INSERT_AFTER(head, old, item, field) __TAILQ_INSERT(head, TAILQ_NEXT(old, field), item, field)
#define TAILQ_INSERT_BEFORE(old, item, field) __QUEUE_SPLICE(*(old)->field.tqe_prev, item, field.tqe, (void)0)
#define TAILQ_REMOVE(head, item, field) __QUEUE_CUT(item, field.tqe, (head)->tqh_last = __item->field.tqe_prev)
#define TAILQ_CONCAT(head, other, field) \
    do { if (!TAILQ_EMPTY(other)) { \
             *(TAILQ_FIRST(other)->field.tqe_prev = (head)->tqh_last) = TAILQ_FIRST(other); \
             (head)->tqh_last = (other)->tqh_last; } \
         TAILQ_INIT(other); } while (0)

/* In a circle, the head stands for the element before the first and after the last. */
#define CIRCLEQ_HEAD(name, type) struct name { struct type *cqh_first, *cqh_last; }
#define CIRCLEQ_HEAD_INITIALIZER(head) {(void *)&(head), (void *)&(head)}
#define CIRCLEQ_ENTRY(type) struct { struct type *cqe_next, *cqe_prev; }
#define CIRCLEQ_FIRST(head) ((head)->cqh_first)
#define CIRCLEQ_LAST(head) ((head)->cqh_last)
#define CIRCLEQ_NEXT(item, field) ((item)->field.cqe_next)
#define CIRCLEQ_PREV(item, field) ((item)->field.cqe_prev)
#define CIRCLEQ_EMPTY(head) (CIRCLEQ_FIRST(head) == (void *)(head))
#define CIRCLEQ_INIT(head) ((void)(CIRCLEQ_FIRST(head) = CIRCLEQ_LAST(head) = (void *)(head)))
#define CIRCLEQ_LOOP_NEXT(head, item, field) \
    (CIRCLEQ_NEXT(item, field) == (void *)(head) ? CIRCLEQ_FIRST(head) : CIRCLEQ_NEXT(item, field))
#define CIRCLEQ_LOOP_PREV(head, item, field) \
    (CIRCLEQ_PREV(item, field) == (void *)(head) ? CIRCLEQ_LAST(head) : CIRCLEQ_PREV(item, field))
#define CIRCLEQ_FOREACH(item, head, field) \
    for ((item) = CIRCLEQ_FIRST(head); (item) != (const void *)(head); (item) = CIRCLEQ_NEXT(item, field))
#define CIRCLEQ_FOREACH_REVERSE(item, head, field) \
    for ((item) = CIRCLEQ_LAST(head); (item) != (const void *)(head); (item) = CIRCLEQ_PREV(item, field))
#define CIRCLEQ_INSERT_HEAD(head, item, field) __CIRCLEQ_INSERT(head, head, item, CIRCLEQ_FIRST(head), field)
#define CIRCLEQ_INSERT_TAIL(head, item, field) __CIRCLEQ_INSERT(head, CIRCLEQ_LAST(head), item, head, field)
#define CIRCLEQ_INSERT_AFTER(head, old, item, field) __CIRCLEQ_INSERT(head, old, item, CIRCLEQ_NEXT(old, field), field)
#define CIRCLEQ_INSERT_BEFORE(head, old, item, field) __CIRCLEQ_INSERT(head, CIRCLEQ_PREV(old, field), item, old, field)
#define CIRCLEQ_REMOVE(head, item, field) \
    do { __auto_type __item = (item); \
         __CIRCLEQ_JOIN(head, CIRCLEQ_PREV(__item, field), CIRCLEQ_NEXT(__item, field), field); } while (0)
#define __CIRCLEQ_JOIN(head, a, b, field) \
    do { __typeof__(CIRCLEQ_FIRST(head)) __a = (a), __b = (b); \
         *(__a == (void *)(head) ? &CIRCLEQ_FIRST(head) : &CIRCLEQ_NEXT(__a, field)) = __b; \
         *(__b == (void *)(head) ? &CIRCLEQ_LAST(head) : &CIRCLEQ_PREV(__b, field)) = __a; } while (0)
#define __CIRCLEQ_INSERT(head, before, item, after, field) \
    do { void *__before = (before), *__item = (item), *__after = (after); \
         __CIRCLEQ_JOIN(head, __before, __item, field); __CIRCLEQ_JOIN(head, __item, __after, field); } while (0)

/* Singly linked: puts an item where a link points, or finds the link to one and passes over it. */
#define __QUEUE_LINK(link, item, next) \
    do { __auto_type __item = (item); __item->next = (link); (link) = __item; } while (0)
#define __QUEUE_UNLINK(first, item, next, then) \
    do { __auto_type __link = &(first); \
         while (*__link != (item)) __link = &(*__link)->next; \
         *__link = (*__link)->next; then; } while (0)
#define __STAILQ_INSERT(head, link, item, field) \
    do { __auto_type __new = (item); __QUEUE_LINK(link, __new, field.stqe_next); \
         if (!__new->field.stqe_next) (head)->stqh_last = &__new->field.stqe_next; } while (0)

/* Doubly linked: the same, doing `if_last` for an item at the end. */
#define __QUEUE_SPLICE(link, item, entry, if_last) \
    do { __auto_type __link = &(link); __auto_type __item = (item); \
         if ((__item->entry##_next = *__link)) (*__link)->entry##_prev = &__item->entry##_next; else if_last; \
         *(__item->entry##_prev = __link) = __item; } while (0)
#define __QUEUE_CUT(item, entry, if_last) \
    do { __auto_type __item = (item); \
         if (__item->entry##_next) __item->entry##_next->entry##_prev = __item->entry##_prev; else if_last; \
         *__item->entry##_prev = __item->entry##_next; } while (0)
#define __TAILQ_INSERT(head, link, item, field) \
    __QUEUE_SPLICE(link, item, field.tqe, (head)->tqh_last = &__item->field.tqe_next)
/* The element that holds a link. In an entry and in a head alike, the next word points at the link to the holder. */
#define __TAILQ_OWNER(link) (**(__typeof__(link) *)((link) + 1))
/* clang-format on */
#endif
