// run: $CC $SRC -lcrypt -o t && ./t
#include <crypt.h>
#include <stdio.h>

int main(void) {
    const char *settings[] = {"$1$saltsaltmore", "$5$saltstring$old", "$6$rounds=1000$a.longer.salt.than.fits"};
    const char *passwords[] = {"", "Hello world!", "a password that is longer than the longest of the three digests, by some bytes"};
    for (int i = 0; i < 9; i += 2) puts(crypt(passwords[i % 3], settings[i / 3]));
    static struct crypt_data data;
    crypt_r("", settings[0], &data), crypt("other", settings[0]);
    puts(data.output);
}
