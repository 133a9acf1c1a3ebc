/* Runs a script of method calls, lists, maps and strings. */
#include "samples.h"
#include "wren.h"

static const char script[] = "class Tree {\n"
                             "  construct new(depth) { _kids = depth == 0 ? [] : [Tree.new(depth - 1), Tree.new(depth - 1)] }\n"
                             "  size { _kids.reduce(1) {|sum, kid| sum + kid.size } }\n"
                             "}\n"
                             "for (i in 1..12) System.print(Tree.new(14).size)\n"
                             "var counts = {}\n"
                             "for (i in 0...200000) {\n"
                             "  var key = \"k%(i * i % 5003)\"\n"
                             "  counts[key] = (counts[key] || 0) + 1\n"
                             "}\n"
                             "System.print(counts.count)\n"
                             "System.print((0...60000).map {|i| i * 7919 % 100003 }.toList.sort()[777])\n";

static void print(WrenVM *machine, const char *text) { fputs(text, stdout); }

int main(void) {
    WrenConfiguration configuration;
    wrenInitConfiguration(&configuration);
    configuration.writeFn = print;
    return wrenInterpret(wrenNewVM(&configuration), "main", script);
}
