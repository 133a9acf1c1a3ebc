struct node { int value; };

int main(void) {
    int count = 0;
    printf("%d\n", cuont);
    printf("%d\n", cuont);
    uint32_t *word = malloc(4);
    FILE *file = (FILE *)NULL;
    node head;
    itn other;
    struct stat status;
    goto dnoe;
    helper(*word, file, head.value, other);
done:
    return sqrt(count) + errno + INT_MAX;
}
