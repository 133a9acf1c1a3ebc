#include <studio.h>

int main(void) { printf("hello\n"); }
