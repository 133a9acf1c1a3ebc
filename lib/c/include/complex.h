#ifndef _COMPLEX_H
#define _COMPLEX_H
#error "klc does not support _Complex numbers"
#endif
