#ifndef SIDES
#error define SIDES, it's needed
#endif
