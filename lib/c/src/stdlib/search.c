/* POSIX's linear search, hash table and binary trees. */
#include "../internal.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef int comparison(const void *, const void *);

void *lfind(const void *key, const void *base, size_t *count, size_t size, comparison *compare) {
    for (size_t i = 0; i < *count; i++)
        if (compare(key, (const char *)base + i * size) == 0) return (char *)base + i * size;
    return NULL;
}

void *lsearch(const void *key, void *base, size_t *count, size_t size, comparison *compare) {
    void *found = lfind(key, base, count, size, compare);
    return found ? found : memcpy((char *)base + (*count)++ * size, key, size);
}

struct link {
    struct link *next, *previous;
};

void insque(void *element, void *after) {
    struct link *new = element, *previous = after;
    *new = (struct link){previous ? previous->next : NULL, previous};
    if (previous) previous->next = new;
    if (new->next) new->next->previous = new;
}

void remque(void *element) {
    struct link *old = element;
    if (old->next) old->next->previous = old->previous;
    if (old->previous) old->previous->next = old->next;
}

/* Open addressing. It cannot grow, since the program keeps pointers to its entries. */
int hcreate_r(size_t count, struct hsearch_data *table) {
    if (table->__table || count > SIZE_MAX / 4) return 0;
    table->__size = 2 * count + 8;
    table->__table = calloc(table->__size, sizeof(ENTRY));
    return table->__table != NULL;
}

void hdestroy_r(struct hsearch_data *table) {
    free(table->__table);
    table->__table = NULL;
}

int hsearch_r(ENTRY item, ACTION action, ENTRY **result, struct hsearch_data *table) {
    /* FNV-1a. */
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *p = item.key; *p; p++) hash = (hash ^ (unsigned char)*p) * 0x100000001b3;
    for (size_t probes = 0; table->__table && probes < table->__size; probes++) {
        ENTRY *entry = *result = &table->__table[(hash % table->__size + probes) % table->__size];
        if (!entry->key && action == FIND) break;
        if (!entry->key) *entry = item;
        if (strcmp(entry->key, item.key) == 0) return 1;
    }
    *result = fail_null(action == FIND ? ESRCH : ENOMEM);
    return 0;
}

static struct hsearch_data only_table;

int hcreate(size_t count) { return hcreate_r(count, &only_table); }
void hdestroy(void) { hdestroy_r(&only_table); }

ENTRY *hsearch(ENTRY item, ACTION action) {
    ENTRY *entry;
    hsearch_r(item, action, &entry, &only_table);
    return entry;
}

/* An AVL tree. The program reads a node as a pointer to its key, so that comes first. */
struct node {
    const void *key;
    void *children[2];
    int height;
};

static int height(const struct node *node) { return node ? node->height : 0; }
static void measure(struct node *node) { node->height = 1 + MAX(height(node->children[0]), height(node->children[1])); }

/* Lifts the child on one side into its parent's place. */
static void rotate(void **place, int side) {
    struct node *parent = *place, *child = parent->children[side];
    parent->children[side] = child->children[!side];
    child->children[!side] = parent;
    measure(parent);
    measure(*place = child);
}

static void rebalance(void **place) {
    struct node *node = *place;
    measure(node);
    int lean = height(node->children[1]) - height(node->children[0]), side = lean > 0;
    if (abs(lean) < 2) return;
    struct node *child = node->children[side];
    if (height(child->children[!side]) > height(child->children[side])) rotate(&node->children[side], !side);
    rotate(place, side);
}

void *tfind(const void *key, void *const *root, comparison *compare) {
    struct node *node = root ? *root : NULL;
    for (int order; node && (order = compare(key, node->key));) node = node->children[order > 0];
    return node;
}

void *tsearch(const void *key, void **place, comparison *compare) {
    if (!place) return NULL;
    struct node *node = *place;
    if (!node) {
        if ((node = malloc(sizeof *node))) *node = (struct node){.key = key, .height = 1};
        return *place = node;
    }
    int order = compare(key, node->key);
    if (order) node = tsearch(key, &node->children[order > 0], compare);
    rebalance(place);
    return node;
}

static struct node *remove_first(void **place) {
    struct node *node = *place;
    if (!node->children[0]) {
        *place = node->children[1];
        return node;
    }
    node = remove_first(&node->children[0]);
    rebalance(place);
    return node;
}

/* Gives the parent of the deleted node, or for the root, some pointer that is not NULL. */
void *tdelete(const void *key, void **place, comparison *compare) {
    struct node *node = place ? *place : NULL;
    if (!node) return NULL;
    int order = compare(key, node->key);
    if (order) {
        void **below = &node->children[order > 0], *parent = tdelete(key, below, compare);
        rebalance(place);
        return parent == below ? node : parent;
    }
    *place = node->children[0];
    if (node->children[1]) {
        struct node *successor = *place = remove_first(&node->children[1]);
        memcpy(successor->children, node->children, sizeof node->children);
        rebalance(place);
    }
    free(node);
    return place;
}

static void walk(const struct node *node, void (*visit)(const void *, VISIT, int), int depth) {
    if (!node) return;
    visit(node, node->height == 1 ? leaf : preorder, depth);
    if (node->height == 1) return;
    walk(node->children[0], visit, depth + 1);
    visit(node, postorder, depth);
    walk(node->children[1], visit, depth + 1);
    visit(node, endorder, depth);
}

void twalk(const void *root, void (*visit)(const void *, VISIT, int)) { walk(root, visit, 0); }

void tdestroy(void *root, void (*free_key)(void *)) {
    struct node *node = root;
    if (!node) return;
    tdestroy(node->children[0], free_key);
    tdestroy(node->children[1], free_key);
    free_key((void *)node->key);
    free(node);
}
