#!/bin/sh
# What would change a program, and is not obeyed, is refused by name.
echo 'int main(void) { return 0; }' > a.c
for option in -fshort-wchar -ftrapv -fsanitize=address -fzero-call-used-regs=all -fwide-exec-charset=UTF-16 -mno-sse \
  -mabi=ms -mindirect-branch=thunk -mpreferred-stack-boundary=3 -Wnonsense -gnonsense -specs=x -Wa,--defsym \
  -Wl,-Ttext=0x1000 -Wl,--section-start=a=1 -Wl,--oformat=binary -Wl,-z,execstack -Wl,-unresolved-symbols=ignore-all; do
  if $CC $option a.c 2>said; then echo "accepted $option"; exit 1; fi
  grep -qF -e "${option##*,}" said || exit 1
done
for text in '__attribute__((optimize("trapv"))) void f(void) {}' '#pragma GCC optimize("short-enums")' \
  '__attribute__((target("no-sse"))) void f(void) {}' '#pragma scalar_storage_order big-endian' \
  '__attribute__((no_caller_saved_registers)) void f(void) {}' '#pragma ms_struct on'; do
  echo "$text" > b.c
  if $CC -c b.c 2>said; then echo "accepted $text"; exit 1; fi
  grep -q 'not supported' said || exit 1
done
