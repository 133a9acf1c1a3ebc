#include <signal.h>

volatile int received;

void handler(int number) { received = number; }

int main(void) {
    signal(SIGUSR1, handler);
    raise(SIGUSR1);
    return received == 0;
}
