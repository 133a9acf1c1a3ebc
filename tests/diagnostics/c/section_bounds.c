__attribute__((section("table"), used)) static const int entry = 1;
extern const int __start_table[] __attribute__((weak)), __stop_table[] __attribute__((weak));
void __start_profiler(void) __attribute__((weak));
int main(void) { return __stop_table - __start_table + !__start_profiler; }
