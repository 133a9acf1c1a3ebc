#ifndef _SEARCH_H
#define _SEARCH_H
#include <features.h>
typedef enum { FIND, ENTER } ACTION;
typedef enum { preorder, postorder, endorder, leaf } VISIT;
typedef struct entry {
    char *key;
    void *data;
} ENTRY;
int hcreate(size_t);
ENTRY *hsearch(ENTRY, ACTION);
void hdestroy(void);
void *lfind(const void *, const void *, size_t *, size_t, int (*)(const void *, const void *));
void *lsearch(const void *, void *, size_t *, size_t, int (*)(const void *, const void *));
void *tsearch(const void *, void **, int (*)(const void *, const void *));
void *tfind(const void *, void *const *, int (*)(const void *, const void *));
void *tdelete(const void *, void **, int (*)(const void *, const void *));
void twalk(const void *, void (*)(const void *, VISIT, int)), tdestroy(void *, void (*)(void *));
struct hsearch_data {
    ENTRY *__table;
    size_t __size;
};
int hcreate_r(size_t, struct hsearch_data *), hsearch_r(ENTRY, ACTION, ENTRY **, struct hsearch_data *);
void hdestroy_r(struct hsearch_data *), insque(void *, void *), remque(void *);
#endif
