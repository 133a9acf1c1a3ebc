/* Encodings of one byte that agree with ASCII. */
#pragma once
#include "../internal.h"

struct code_page {
    char name[12];
    /* The characters of the bytes from 0x80 on, or 0. */
    uint16_t characters[128];
};

enum { CODE_PAGE_COUNT = 26 };
extern const struct code_page __klc_code_pages[CODE_PAGE_COUNT];
