/* What argp's parser and its help share. */
#pragma once
#include "../internal.h"
#include <argp.h>

static inline bool is_last_option(const struct argp_option *option) {
    return !option || (!option->key && !option->name && !option->doc && !option->group);
}

static inline bool has_letter(const struct argp_option *option) {
    return !(option->flags & OPTION_DOC) && option->key >= ' ' && option->key <= '~';
}

/* The input of one of the parsers that are at work in `state`, which may be NULL. */
void *__klc_argp_input(const struct argp *, const struct argp_state *state);
