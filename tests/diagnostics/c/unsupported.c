_BitInt(200) z;
_Float128 quad;
int placed __attribute__((section(".init_array"), made_up));
typedef int pair __attribute__((vector_size(8)));

int main(void) {
    __builtin_ia32_pause();
    int inner(int n) { return n; }
    return inner(1);
}
