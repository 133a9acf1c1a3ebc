//! Valid C that breaks what an optimiser would like to assume: that memory keeps its type, that a pointer keeps its
//! object, that an extra store does no harm, that a function which never returns changes nothing, and that frames may grow.
//!
//! Each hazard is a function `void NAME(int n)`, with helpers and data of its own.

use super::{Generator, INTEGERS, Scope, Type};
use crate::choices::Chooser;

/// Types that C tells apart, in pairs of one size.
const RIVALS: [[Type; 2]; 4] = [["long", "double"], ["double", "u64"], ["int", "float"], ["float", "u32"]];
/// More stack than one call of a function with a few scalars needs, even unoptimised.
const MODEST_FRAME: usize = 128;

impl Generator<'_, '_> {
    /// Gives the name of a hazard, and its text.
    pub(super) fn hazard(&mut self) -> (String, String) {
        let name = self.object("hazard", "").name;
        let text = self.scoped(|this| {
            this.scope = Scope::default();
            match this.choices.below(7) {
                0 => this.retyped_cells(&name),
                1 => this.retyped_in_loop(&name),
                2 => this.moved_pointer(&name),
                3 => this.unwritten_global(&name),
                4 => this.unwritten_items(&name),
                5 => this.foreign_jump(&name),
                _ => this.deep_recursion(&name),
            }
        });
        let text = self.in_one_part(&text);
        (name.clone(), format!("void {name}(int n);\n{text}"))
    }

    /// Stores through pointers of two types to one allocated cell. Each load has the type of the latest store, or
    /// copies bytes (C17 6.5p6).
    fn retyped_cells(&mut self, name: &str) -> String {
        let types = self.choices.pick(&RIVALS);
        let mut latest = 0;
        let steps = self.parts(8, |this| match this.choices.below(7) {
            0..4 => {
                latest = this.choices.below(2);
                format!("*p{latest} = {};\n", this.choices.below(2))
            }
            4 => format!("MIX(*p{latest});\n"),
            5 => format!("mix(*(u8 *)p{} + ((u8 *)p0)[sizeof *p0 - 1]);\n", this.choices.below(2)),
            _ => format!("{{ u64 bytes = 0; __builtin_memcpy(&bytes, p{}, sizeof *p0); mix(bytes); }}\n", 1 - latest),
        });
        let ([first, second], steps) = (types, steps.concat());
        format!(
            "NOINLINE static void {name}_work({first} *p0, {second} *p1) {{\n*p0 = 1;\n{steps}}}\n\
             void {name}(int n) {{\nvoid *cell = calloc(1, 8);\n{name}_work(hidden(cell), hidden(cell));\n\
             mix_bytes(cell, 8);\nfree(cell);\n}}\n"
        )
    }

    /// The same in a loop, where stores may be moved out or done several at once.
    fn retyped_in_loop(&mut self, name: &str) -> String {
        let [first, second] = self.choices.pick(&RIVALS);
        let [a, b] = [(); 2].map(|()| self.choices.pick(&["i", "i + 1", "0", "i & 1", "i + 2"]));
        let body = match self.choices.below(3) {
            0 => format!("p[{a}] = i;\nq[{b}] = 3;\n"),
            1 => format!("q[{b}] = 3;\np[{a}] = i;\n"),
            // Each item is read before the next iteration gives it its new type.
            _ => "q[i] = 3;\nout[i] = p[i + 1];\n".to_owned(),
        };
        format!(
            "NOINLINE static void {name}_work({first} *p, {second} *q, {first} *out, int n) {{\n\
             for (int i = 0; i < n; i++) {{\n{body}}}\n}}\n\
             void {name}(int n) {{\n{first} *items = malloc(160 * sizeof *items);\n\
             for (int i = 0; i < 160; i++) items[i] = i + 7;\n\
             {name}_work(hidden(items), hidden(items), hidden(items + 80), n);\n\
             mix_bytes(items, 160 * sizeof *items);\nfree(items);\n}}\n"
        )
    }

    /// A pointer goes from one object to another by arithmetic on integers.
    fn moved_pointer(&mut self, name: &str) -> String {
        let ty = self.choices.pick(&INTEGERS);
        let [old, new] = ["old", "new"].map(|object| match self.choices.below(3) {
            0 => format!("{ty} *{object} = calloc(8, sizeof({ty}));\n"),
            1 => format!("{ty} {object}[8] = {{0}};\n"),
            _ => format!("static {ty} {object}[8];\n"),
        });
        let moved = self.choices.pick(&[
            "(u64)cursor + ((u64)new - (u64)old)",
            "(u64)cursor + (u64)hidden((void *)((u64)new - (u64)old))",
            "(u64)cursor - (u64)old + (u64)new",
            "(u64)cursor ^ ((u64)(old + 1) ^ (u64)(new + 1))",
        ]);
        format!(
            "void {name}(int n) {{\n{old}{new}{ty} *cursor = old + opaque(1);\ncursor = ({ty} *)({moved});\n\
             new[1] = 1;\n*cursor = 2;\nmix(new[1]);\nnew[1] = 3;\nmix(*cursor);\n}}\n"
        )
    }

    /// A loop that could store to a global but never does. The global is read-only meanwhile, which shows a store
    /// as surely as another thread would (C17 5.1.2.4).
    fn unwritten_global(&mut self, name: &str) -> String {
        let (ty, update) = (self.choices.pick(&["int", "long", "double"]), self.choices.pick(&["+= 1", "= i", "+= i"]));
        let exit = self.choices.pick(&["", "if (items[i] == 0) break;\n"]);
        format!(
            "static _Alignas(4096) struct {{ {ty} total; char rest[4096 - sizeof({ty})]; }} {name}_page = {{1}};\n\
             NOINLINE static void {name}_work(const short *items, int n) {{\n\
             for (int i = 0; i < n; i++) {{\n{exit}if (items[i] >= 0) {name}_page.total {update};\n}}\n}}\n\
             void {name}(int n) {{\nshort items[80];\nfor (int i = 0; i < 80; i++) items[i] = -1 - i;\n\
             mprotect(&{name}_page, 4096, READABLE);\n{name}_work(hidden(items), n);\n\
             mprotect(&{name}_page, 4096, WRITABLE);\nMIX({name}_page.total);\n}}\n"
        )
    }

    /// A loop that stores to the first few items of an array, whose others are read-only.
    fn unwritten_items(&mut self, name: &str) -> String {
        let (ty, count) = (self.choices.pick(&["int", "float", "short", "u8"]), self.choices.between(1, 7));
        format!(
            "NOINLINE static void {name}_work({ty} *items, int n) {{\n\
             for (int i = 0; i < n; i++) if (items[i] > 5) items[i] = 5;\n}}\n\
             void {name}(int n) {{\nstatic _Alignas(4096) {ty} pages[8192 / sizeof({ty})];\n\
             {ty} *border = pages + 4096 / sizeof({ty}), *items = border - {count};\n\
             for (int i = 0; i < {count}; i++) items[i] = 9;\n\
             mprotect(border, 4096, READABLE);\n{name}_work(hidden(items), n);\n\
             mprotect(border, 4096, WRITABLE);\nMIX(items[0]);\n}}\n"
        )
    }

    /// A callback changes a static and leaves by `longjmp`, to a `setjmp` that may be in another object.
    fn foreign_jump(&mut self, name: &str) -> String {
        let storage = self.choices.pick(&["", "NOINLINE "]);
        let condition = self.choices.pick(&["1", "opaque(1)", "opaque(0)"]);
        format!(
            "static int {name}_count;\n{storage}static void {name}_fail(void) {{\n{name}_count += 2;\nbail_out();\n}}\n\
             static void {name}_work(void) {{\nif ({condition}) {name}_fail();\n}}\n\
             void {name}(int n) {{\n{name}_count = n;\nrun_guarded({name}_work);\nmix({name}_count);\n}}\n"
        )
    }

    /// A recursion that keeps its buffers out of its own frame. It measures the frame rather than overflow the stack.
    fn deep_recursion(&mut self, name: &str) -> String {
        let next = self.choices.pick(&["walk", "relay", "pointer"]);
        let (before, after) = match self.choices.below(2) {
            0 => (format!("if (depth == 5) {name}_report(depth);\n"), ""),
            _ => (
                format!(
                    "u8 *bytes = malloc({MODEST_FRAME});\nfor (int i = 0; i < {MODEST_FRAME}; i++) bytes[i] = depth + i;\n"
                ),
                "mix(bytes[checksum & 63]);\nfree(bytes);\n",
            ),
        };
        let size = self.choices.pick(&[160, 300]);
        format!(
            "static u64 {name}_walk(int depth);\nstatic u64 (*volatile {name}_pointer)(int) = {name}_walk;\n\
             static u64 {name}_relay(int depth) {{ return {name}_walk(depth); }}\n\
             static void {name}_report(int depth) {{\nu8 line[{size}];\n__builtin_memset(hidden(line), depth, 8);\n\
             mix(line[3]);\n}}\n\
             static u64 {name}_walk(int depth) {{\nif (depth == 0) return stack_position();\n{before}\
             u64 bottom = {name}_{next}(depth - 1);\n{after}mix(depth);\nreturn bottom;\n}}\n\
             void {name}(int n) {{\nu64 shallow = {name}_walk(opaque(8)), deep = {name}_walk(opaque(72));\n\
             mix((shallow - deep) / 64 < {MODEST_FRAME});\n}}\n"
        )
    }
}
