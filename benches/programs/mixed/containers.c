/* A Robin Hood hash table and an AVL tree, under the same random inserts, look-ups and deletions. */
#include "input.h"

typedef struct {
    uint32_t key, value, distance;
} Slot;

typedef struct {
    Slot *slots;
    size_t mask, count;
} Table;

static uint32_t hash(uint32_t x) {
    x = (x ^ x >> 16) * 0x45d9f3b;
    return (x ^ x >> 16) * 0x45d9f3b >> 4;
}

static Slot *table_find(Table *table, uint32_t key) {
    for (size_t i = hash(key) & table->mask, distance = 1; table->slots[i].distance >= distance;
         i = (i + 1) & table->mask, distance++)
        if (table->slots[i].key == key) return &table->slots[i];
    return NULL;
}

static void table_insert(Table *table, uint32_t key, uint32_t value) {
    if (table->count * 8 > table->mask * 7) {
        Table old = *table;
        *table = (Table){calloc(2 * old.mask + 2, sizeof(Slot)), 2 * old.mask + 1, 0};
        for (size_t i = 0; i <= old.mask; i++)
            if (old.slots[i].distance) table_insert(table, old.slots[i].key, old.slots[i].value);
        free(old.slots);
    }
    Slot moving = {key, value, 1};
    for (size_t i = hash(key) & table->mask;; i = (i + 1) & table->mask, moving.distance++) {
        if (table->slots[i].distance >= moving.distance) continue;
        Slot displaced = table->slots[i];
        table->slots[i] = moving;
        if (!(moving = displaced).distance) break;
    }
    table->count++;
}

static void table_remove(Table *table, Slot *slot) {
    size_t i = slot - table->slots;
    for (size_t next; table->slots[next = (i + 1) & table->mask].distance > 1; i = next) {
        table->slots[i] = table->slots[next];
        table->slots[i].distance--;
    }
    table->slots[i].distance = 0;
    table->count--;
}

typedef struct Node {
    struct Node *left, *right;
    int key, height;
} Node;

static int height(Node *node) { return node ? node->height : 0; }

static Node *update(Node *node) {
    int left = height(node->left), right = height(node->right);
    node->height = 1 + (left > right ? left : right);
    return node;
}

static Node *rotate_right(Node *node) {
    Node *top = node->left;
    node->left = top->right;
    top->right = update(node);
    return update(top);
}

static Node *rotate_left(Node *node) {
    Node *top = node->right;
    node->right = top->left;
    top->left = update(node);
    return update(top);
}

static Node *balance(Node *node) {
    int lean = height(node->left) - height(node->right);
    if (lean > 1) {
        if (height(node->left->left) < height(node->left->right)) node->left = rotate_left(node->left);
        return rotate_right(node);
    }
    if (lean < -1) {
        if (height(node->right->right) < height(node->right->left)) node->right = rotate_right(node->right);
        return rotate_left(node);
    }
    return update(node);
}

/* Inserts the key if it is absent, and otherwise removes it. */
static Node *toggle(Node *node, int key) {
    if (!node) {
        node = malloc(sizeof *node);
        *node = (Node){NULL, NULL, key, 1};
    } else if (key < node->key) {
        node->left = toggle(node->left, key);
    } else if (key > node->key) {
        node->right = toggle(node->right, key);
    } else if (node->left && node->right) {
        Node *next = node->right;
        while (next->left) next = next->left;
        node->right = toggle(node->right, node->key = next->key);
    } else {
        Node *child = node->left ? node->left : node->right;
        free(node);
        return child;
    }
    return balance(node);
}

int main(void) {
    Table table = {calloc(8, sizeof(Slot)), 7, 0};
    Node *root = NULL;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < 6000000; i++) {
        uint32_t key = random_below(80000);
        Slot *slot = table_find(&table, key);
        if (!slot)
            table_insert(&table, key, i);
        else if (sum += slot->value, i % 3 == 0)
            table_remove(&table, slot);
        if (i % 6 == 0) root = toggle(root, key % 20000);
    }
    printf("%zu %lu %d %d\n", table.count, sum, root->key, root->height);
}
