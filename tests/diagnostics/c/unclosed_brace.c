int first(int n) {
    if (n) {
        return 1;
    return 0;
}

int main(void) {
    return first(1);
}
