// run: $CC -O2 $SRC -lm -o t && ./t | cat
#define _GNU_SOURCE
#include <aio.h>
#include <locale.h>
#include <math.h>
#include <netinet/ip_icmp.h>
#include <stdio.h>
#include <sys/io.h>
#include <time.h>
#include <wchar.h>

// Only a privileged program may run this.
void ports(char *bytes) { outb(inb(0x80), 0x80), outw(inw(0x80), 0x80), outl(inl(0x80), 0x80), insw(0x80, bytes, 1), outsl(0x80, bytes, 1); }

#if __WORDSIZE == 64 && __GNUC_PREREQ(4, 3)
__BEGIN_DECLS
__uint32_t size = sizeof(FILE);
__END_DECLS
#endif

int main(void) {
    __builtin_unwind_init();
    printf("%u ", size);
    locale_t c = newlocale(LC_ALL_MASK, "C", 0);
    struct tm time = {0};
    strptime_l("March", "%B", &time, c);
    printf("%g %ld %d %d %d\n", wcstod_l(L"2.5", NULL, c), wcstol_l(L"-1f", NULL, 16, c), time.tm_mon, !!isnanf(NAN), isinfl(-INFINITY));
    struct icmp message = {0};
    message.icmp_hun.ih_idseq.icd_seq = 7;
    printf("%d %d %d\n", message.icmp_seq, ICMP_INFOTYPE(ICMP_TSTAMP), ICMP_INFOTYPE(ICMP_TIMXCEED));
    fflush(stdout);
    struct aiocb64 request = {.aio_fildes = 1, .aio_lio_opcode = LIO_WRITE, .aio_buf = "done\n", .aio_nbytes = 5};
    return lio_listio64(LIO_WAIT, (struct aiocb64 *[]){&request}, 1, NULL);
}
