#ifndef _THREADS_H
#define _THREADS_H
#error "klc does not support threads"
#endif
