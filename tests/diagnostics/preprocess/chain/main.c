#include "shapes.h"

int main(void) { return 0; }
