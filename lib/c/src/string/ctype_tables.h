/* The tables behind the macros of glibc's <ctype.h>, which gcc's objects read. They are indexed from -128 to 255. */
#pragma once

extern const unsigned short __klc_class_table[384];
extern const int __klc_lower_case_table[384], __klc_upper_case_table[384];
