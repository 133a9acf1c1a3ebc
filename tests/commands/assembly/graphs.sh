#!/bin/sh
# `--emit cfg` has an arrow for each way out of each block, and a KL function is shown though nothing calls it.
set -e
echo 'fn larger(a: i64, b: i64) -> i64 { if a > b { return a; } return b; }' > larger.kl
$CC --emit asm larger.kl | grep -q '^larger:'
echo 'int count(int n) { int steps = 0; while (n > 1) n /= 2, steps++; return steps; }' > count.c
$CC -O0 -c --emit cfg count.c > count.dot
test "$(grep -e '->.*;$' count.dot | grep -v 'label="' | tr -d ' \n')" = \
    'f0_L0->f0_L2;f0_L1->f0_L2;f0_L2->f0_L1[label=true];f0_L2->f0_L3[label=false];'
