//! Shapes that a pass or an instruction is made for, and that random statements would hardly ever form.

use super::{Generator, INTEGERS, Object, Scope, Type, wrapping};
use crate::choices::Chooser;
use crate::commas;

impl Generator<'_, '_> {
    pub(super) fn idiom(&mut self, depth: usize) -> String {
        let may_loop = self.scope.counters.len() < 2;
        let body = self.scoped(|this| match this.choices.below(13) {
            11 => this.test_as_value(),
            12 => this.value_on_one_path(),
            0 => this.series(),
            1 => this.chain_of_tests(),
            2 if may_loop => this.state_machine(),
            3 if may_loop => this.computed_jumps(),
            4 => this.long_jump(),
            5 => this.atomic(),
            6 => this.on_bytes(),
            7 => this.byte_by_byte(),
            8 => this.promise(),
            _ => this.short_lived_array(depth),
        });
        format!("{{\n{body}}}\n")
    }

    /// `u64 g(u32 depth, u64 x)`, which has no effects and may call itself.
    pub(super) fn pure_function(&mut self) -> String {
        let (name, x) = (self.object("g", "u64").name, self.object("v", "u64"));
        let head = format!("u64 {name}(u32 depth, u64 {})", x.name);
        // Calls of the others would multiply the time that it takes.
        let others = std::mem::take(&mut self.pure_functions);
        let body = self.scoped(|this| {
            if this.choices.percent(60) {
                this.scope = Scope::default();
            }
            this.scope.scalars.push(x);
            let recursions = this.parts(3, |this| {
                let call = format!("{name}(depth - 1, {})", this.value("u64", 1));
                let (condition, other) = (this.value("u64", 1), this.value("u64", 1));
                let result = match this.choices.pick(&["", "+", "+", "*", "-"]) {
                    "" => call,
                    operator => format!("{other} {operator} {call}"),
                };
                format!("if (depth && ({condition} + depth) % 3) return {result};\n")
            });
            format!("{}return {};\n", recursions.concat(), this.value("u64", 2))
        });
        self.pure_functions = [others, vec![name]].concat();
        self.shared_function(&head, &body)
    }

    /// A call of a pure function, or two that are the same.
    pub(super) fn pure_call(&mut self, ty: Type) -> String {
        let name = self.choices.pick(&self.pure_functions);
        let call = format!("{name}({} & 7, {})", self.value("u32", 0), self.value("u64", 0));
        if self.choices.percent(30) { format!("({ty})({call} ^ {call} >> 3)") } else { format!("({ty}){call}") }
    }

    /// A loop that only adds up a linear function of its counter.
    fn series(&mut self) -> String {
        let (ty, counter_type) = (self.choices.pick(&["u64", "u32", "u16", "u8"]), self.choices.pick(&INTEGERS[..6]));
        let (sum, i) = (self.object("v", ty).name, self.object("i", counter_type).name);
        let [first, scale, offset] = [ty, wrapping(ty).0, ty].map(|ty| self.value(ty, 0));
        let (start, step) = (self.choices.pick(&[0, 0, 1, 5]), self.choices.pick(&[1, 1, 2, 7]));
        let end = format!("({counter_type})({} & {})", self.value("u32", 1), self.choices.pick(&[1, 15, 255]));
        let head = match self.choices.below(3) {
            0 => format!("{i} = {start}; {i} < {end}; {i} += {step}"),
            1 => format!("{i} = {start}; {i} <= {end}; {i} += {step}"),
            _ => format!("{i} = {end}; {i} > {start}; {i}--"),
        };
        let update = format!("{sum} {}= {scale} * {i} + {offset}", self.choices.pick(&["+", "-"]));
        format!("{ty} {sum} = {first};\nfor ({counter_type} {head}) {update};\nMIX({sum});\n")
    }

    /// `if (v == 1 || v == 4) … else if (v == 2) …`, in which a constant may come twice.
    fn chain_of_tests(&mut self) -> String {
        let ty = self.choices.pick(&INTEGERS);
        let (subject, name) = (self.value(ty, 1), self.object("v", ty).name);
        let (range, step) = (self.choices.pick(&[8, 20]), self.choices.pick(&[1, 1, 9]));
        // Arms that only choose a constant vanish, and leave their tests with one target.
        let (chosen, percent) = (self.object("v", "int").name, self.choices.pick(&[0, 50, 100]));
        let arms = self.parts(5, |this| {
            let count = this.choices.between(1, 3);
            let test = |_| format!("{name} == {}", step * (this.choices.below(range) as i64 - 2));
            let tests: Vec<_> = (0..count).map(test).collect();
            let body = match this.choices.percent(percent) {
                true => format!("{chosen} = {};\n", this.choices.below(4)),
                false => this.assignment(),
            };
            format!("if ({}) {{\n{body}}} else ", tests.join(" || "))
        });
        let chain = arms.concat() + &self.assignment();
        format!("{ty} {name} = {subject} % {range} * {step};\nint {chosen} = 0;\n{chain}mix({chosen});\n")
    }

    /// `v == 1 || v == 4 || …` as a number, and a test for a multiple.
    fn test_as_value(&mut self) -> String {
        let ty = self.choices.pick(&INTEGERS);
        let (subject, name) = (self.value(ty, 1), self.object("v", ty).name);
        let (count, step) = (self.choices.between(4, 7), self.choices.pick(&[1, 7, 9, 32]));
        let test = |_| format!("{name} == ({ty}){}", step * (self.choices.below(10) as i64 - 2));
        let tests: Vec<_> = (0..count).map(test).collect();
        let divides = format!("mix({subject} % {} == 0);\n", self.choices.pick(&[3, 6, 7, 12, 100]));
        format!("{ty} {name} = {subject} % 12 * {step};\nmix({});\n{divides}", tests.join(" || "))
    }

    /// A value that is computed before a branch and again after it, while one path may change what it is made from.
    fn value_on_one_path(&mut self) -> String {
        let ty = self.any_type();
        let (value, condition) = (self.value(ty, 1), self.condition(0));
        let change = format!("{}opaque(0);\n", self.assignment());
        format!("MIX({value});\nif ({condition}) {{\n{change}}}\nMIX({value});\n")
    }

    /// A loop round a `switch`, each case of which chooses the next.
    fn state_machine(&mut self) -> String {
        let (state, i) = (self.object("v", "int").name, self.object("i", "int").name);
        let (count, first) = (self.choices.between(3, 6), self.value("u32", 0));
        self.scope.counters.push(i.clone());
        let case = |this: &mut Self, number| {
            let [a, b] = [(); 2].map(|()| format!("{state} = {};", this.choices.below(count + 1)));
            let choice = match this.choices.below(3) {
                0 => a,
                1 => format!("if ({}) {{\n{a}\n{}}}", this.condition(0), this.assignment()),
                _ => format!("if ({}) {{\n{a}\n{}}} else {b}", this.condition(0), this.assignment()),
            };
            format!("case {number}: {}{choice}\nbreak;\n", this.assignment())
        };
        let cases: String = (0..count).map(|number| self.part(|this| case(this, number))).collect();
        let turn = format!("switch ({state}) {{\n{cases}default: {state} = 0;\n}}");
        format!("int {state} = {first} % {count};\nfor (int {i} = 0; {i} < n; {i}++) {turn}\nMIX({state});\n")
    }

    /// Labels that are reached both through a table of their addresses and from the statement above.
    fn computed_jumps(&mut self) -> String {
        let labels: Vec<_> = (0..self.choices.between(2, 4)).map(|_| self.object("l", "").name).collect();
        let (table, fuel) = (self.object("t", "").name, self.object("v", "int").name);
        let step = |this: &mut Self, label| {
            let jump = format!("goto *{table}[({} + {fuel}) % {}]", this.value("u32", 1), labels.len());
            format!("{label}: {}if ({fuel}-- > 0) {jump};\n", this.assignment())
        };
        let steps: String = labels.iter().map(|label| self.part(|this| step(this, label))).collect();
        let addresses = commas(&labels, |label| format!("&&{label}"));
        format!("static void *const {table}[] = {{{addresses}}};\nint {fuel} = 6;\n{steps}")
    }

    /// Stores, some of which a `longjmp` skips. None is to a local, whose value would then be indeterminate
    /// (C17 7.13.2.1).
    fn long_jump(&mut self) -> String {
        self.scope.scalars.truncate(self.scope.statics);
        let (progress, leave) = (self.object("v", "int").name, self.choices.pick(&["leave_if", "leave_out_of_line"]));
        let steps = self.parts(3, |this| {
            format!("{}{progress} = {};\n{leave}({});\n", this.assignment(), this.choices.below(9), this.condition(0))
        });
        let attempt = format!("if (setjmp(landing) == 0) {{\n{}{progress} = 9;\n}}", steps.concat());
        format!("static int {progress};\n{attempt} else {}mix({progress});\n", self.assignment())
    }

    /// An item of an array of integers, in which every pattern of bits is a value.
    fn integer_element(&mut self) -> (String, Type) {
        let ty = Some(self.any_type()).filter(|ty| INTEGERS.contains(ty)).unwrap_or(self.types[0]);
        (self.element_of(ty).expect("each type has an array"), ty)
    }

    fn atomic(&mut self) -> String {
        let (element, ty) = self.integer_element();
        let value = self.value(ty, 1);
        let order = self.choices.pick(&["__ATOMIC_SEQ_CST", "__ATOMIC_RELAXED"]);
        match self.choices.pick(&["fetch_add", "exchange_n", "sub_fetch", "fetch_xor", "store_n", "compare"]) {
            "store_n" => format!("__atomic_store_n(&{element}, {value}, {order});\n__atomic_thread_fence({order});\n"),
            "compare" => {
                let expected = if self.choices.percent(50) { element.clone() } else { self.value(ty, 0) };
                format!("mix(__sync_val_compare_and_swap(&{element}, {expected}, {value}));\n")
            }
            operation => format!("mix(__atomic_{operation}(&{element}, {value}, {order}));\n"),
        }
    }

    /// A call of the library that the optimiser knows the meaning of.
    fn on_bytes(&mut self) -> String {
        let [a, b] = [(); 2].map(|()| self.integer_element().0);
        let size = self.choices.pick(&[1, 2, 4, 8, 3]);
        let [text, other] = [(); 2].map(|()| self.choices.pick(&["", "a", "ab", r"a\0b", r"\377"]));
        match self.choices.below(5) {
            0 => format!("mix_sign(__builtin_memcmp(&{a}, &{b}, {size}));\n"),
            1 => format!("u64 bytes = 0;\n__builtin_memcpy(&bytes, &{a}, {size});\nmix(bytes);\n"),
            2 => format!("__builtin_memmove(&{a}, &{b}, {size});\n"),
            3 => format!("__builtin_memset(&{a}, {}, {});\nmix({b});\n", self.value("int", 0), 2 * size),
            _ => format!("mix_sign(strcmp(\"{text}\", \"{other}\"));\nmix(strlen(\"{text}\"));\n"),
        }
    }

    /// A word that is read and written a byte at a time, in either order. Now and then one byte is out of place.
    fn byte_by_byte(&mut self) -> String {
        let (ty, size) = self.choices.pick(&[("u16", 2), ("u32", 4), ("u64", 8)]);
        let (bytes, word) = (self.object("h", "u8").name, self.object("v", ty).name);
        let shifts = |this: &mut Self| {
            let is_reversed = this.choices.percent(50);
            let mut shifts: Vec<u64> = (0..size).map(|at| 8 * if is_reversed { size - 1 - at } else { at }).collect();
            if this.choices.percent(20) {
                shifts[0] = 8 * this.choices.below(size as usize) as u64;
            }
            shifts
        };
        let element = self.integer_element().0;
        let mut text = format!("u8 *{bytes} = hidden(&{element});\n{ty} {word} = {};\n", self.value(ty, 1));
        for (at, shift) in shifts(self).into_iter().enumerate() {
            let between = if self.choices.percent(5) { self.assignment() } else { String::new() };
            let item = self.choices.pick(&["u8", "u8", "u8", "u8", "u8", "s8"]);
            text += &format!(
                "{between}{word} = ({ty})({item}){bytes}[{at}] << {shift} | {};\n",
                if at == 0 { "0" } else { &word }
            );
        }
        text += &format!("mix({word});\n{word} += {};\n", self.value(ty, 1));
        for (at, shift) in shifts(self).into_iter().enumerate() {
            let value = if self.choices.percent(10) { "7".into() } else { format!("{word} >> {shift}") };
            text += &format!("{bytes}[{at}] = {value};\n");
        }
        text
    }

    /// A true claim that the optimiser cannot check.
    fn promise(&mut self) -> String {
        let (name, bound) = (self.object("v", "int").name, self.choices.pick(&[2, 8, 100]));
        let declaration = format!("int {name} = opaque({} % {bound});\n", self.value("u32", 1));
        format!("{declaration}if ({name} < 0 || {name} >= {bound}) __builtin_unreachable();\nmix({name} / 4);\n")
    }

    /// A few items that live for one block: on the heap, in an array of variable length, or strictly aligned.
    fn short_lived_array(&mut self, depth: usize) -> String {
        let (ty, count) = (self.any_type(), self.choices.between(1, 4));
        let Object { key, name, .. } = self.object("h", ty);
        let (mut text, end) = match self.choices.below(4) {
            0 => (format!("{ty} *{name} = malloc({count} * sizeof({ty}));\n"), format!("free({name});\n")),
            1 => (format!("{ty} *{name} = calloc({count}, sizeof({ty}));\n"), format!("free({name});\n")),
            2 => (format!("{ty} {name}[n + {count}];\n"), format!("mix(sizeof {name});\n")),
            _ => (format!("_Alignas(64) {ty} {name}[{count}];\n"), format!("mix(opaque((u64){name} & 127) & 63);\n")),
        };
        let (outer, is_zeroed) = (self.scope.scalars.len(), text.contains("calloc"));
        for index in 0..count {
            let item = Object { key: key + index as u64, name: format!("{name}[{index}]"), ty };
            text.extend((!is_zeroed).then(|| format!("{} = {};\n", item.name, self.value(ty, 1))));
            self.scope.scalars.push(item);
        }
        text + &self.block(3, depth) + &self.show_scalars(outer) + &end
    }
}
