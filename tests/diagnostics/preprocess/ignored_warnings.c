#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmultichar"
int quiet = 'ab';
#pragma GCC diagnostic pop
int loud = 'cd';
