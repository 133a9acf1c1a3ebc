_BitInt(200) z;
_Float128 quad;
int placed __attribute__((section(".init_array"), made_up));
typedef int huge __attribute__((vector_size(8192)));

int main(void) {
    __builtin_ia32_emms();
    int inner(int n) { return n; }
    return inner(1);
}
