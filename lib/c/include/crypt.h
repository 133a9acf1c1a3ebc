#ifndef _CRYPT_H
#define _CRYPT_H
char *crypt(const char *, const char *);
struct crypt_data {
    char output[384], setting[384], input[512], reserved[767], initialized, internal[30720];
};
char *crypt_r(const char *, const char *, struct crypt_data *);
#endif
