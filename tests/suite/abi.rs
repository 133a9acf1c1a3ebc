//! Passes generated arguments and results both ways between klc's code and gcc's.
//!
//! One source is compiled by each compiler. Each half defines every function, and calls those of the other half.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::Scratch;

const SCALARS: [&str; 14] = [
    "_Bool",
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "long",
    "__int128",
    "float",
    "float",
    "float",
    "double",
    "double",
    "long double",
];

#[derive(Clone, Debug)]
enum Shape {
    Scalar(&'static str),
    Record { keyword: &'static str, attribute: &'static str, members: Vec<Member> },
}

#[derive(Clone, Debug)]
enum Member {
    Plain(Shape),
    Array(Shape, usize),
    Bits(u32),
}

#[derive(Clone, Debug)]
struct Signature {
    result: Shape,
    parameters: Vec<Shape>,
    /// How many parameters are named. Any others arrive through `...`.
    named: usize,
}

fn shape() -> impl Strategy<Value = Shape> {
    prop::sample::select(&SCALARS[..]).prop_map(Shape::Scalar).prop_recursive(2, 4, 2, |inner| {
        let member = prop_oneof![
            6 => inner.clone().prop_map(Member::Plain),
            2 => (inner, 1..4usize).prop_map(|(element, length)| Member::Array(element, length)),
            1 => (1..33u32).prop_map(Member::Bits),
        ];
        let keyword = prop_oneof![4 => Just("struct"), 1 => Just("union")];
        let attribute = prop_oneof![12 => Just(""), 1 => Just("packed"), 1 => Just("aligned(16)")];
        (keyword, attribute, prop::collection::vec(member, 1..4))
            .prop_map(|(keyword, attribute, members)| Shape::Record { keyword, attribute, members })
    })
}

fn signature() -> impl Strategy<Value = Signature> {
    (shape(), prop::collection::vec(shape(), 1..16), 1..24usize).prop_map(|(result, parameters, named)| Signature {
        result,
        parameters,
        named,
    })
}

impl Shape {
    fn specifier(&self) -> String {
        let declare = |(index, member): (usize, &Member)| match member {
            Member::Plain(shape) => format!("{} m{index};", shape.specifier()),
            Member::Array(shape, length) => format!("{} m{index}[{length}];", shape.specifier()),
            Member::Bits(width) => format!("unsigned m{index} : {width};"),
        };
        match self {
            Shape::Scalar(name) => (*name).to_owned(),
            Shape::Record { keyword, attribute, members } => {
                format!(
                    "{keyword} __attribute__(({attribute})) {{ {} }}",
                    members.iter().enumerate().map(declare).collect::<String>()
                )
            }
        }
    }

    /// Adds each scalar in the object `path`, with a value for it that differs from those before.
    fn leaves(&self, path: String, leaves: &mut Vec<(String, String)>) {
        let pattern = format!("({}UL * 0x9e3779b97f4a7c15)", leaves.len() + 1);
        let (keyword, members) = match self {
            Shape::Scalar("__int128") => return leaves.push((path, format!("(__int128){pattern} * -77"))),
            Shape::Scalar(name) => return leaves.push((path, format!("({name}){pattern}"))),
            Shape::Record { keyword, members, .. } => (*keyword, members),
        };
        for (index, member) in members.iter().enumerate().take(if keyword == "union" { 1 } else { usize::MAX }) {
            let path = format!("{path}.m{index}");
            match member {
                Member::Plain(shape) => shape.leaves(path, leaves),
                Member::Array(shape, length) => {
                    (0..*length).for_each(|at| shape.leaves(format!("{path}[{at}]"), leaves))
                }
                Member::Bits(width) => leaves.push((path, format!("({pattern} >> {})", 64 - width))),
            }
        }
    }

    /// The type in which a value arrives through `...`, given the name of its own.
    fn promoted<'a>(&self, own: &'a str) -> &'a str {
        match self {
            Shape::Scalar("float") => "double",
            Shape::Scalar(name) if SCALARS[..5].contains(name) => "int",
            _ => own,
        }
    }
}

impl Signature {
    /// The function `number` of this half, and a function that calls that of the other.
    fn source(&self, number: usize) -> String {
        let shapes = || std::iter::once(&self.result).chain(&self.parameters).enumerate();
        let (mut text, mut leaves, mut result_leaves) = (String::new(), Vec::new(), 0);
        let (mut named, mut passed, mut variables, mut fetches) =
            (Vec::new(), Vec::new(), String::new(), String::new());
        for (index, shape) in shapes() {
            let ty = format!("t{number}_{index}");
            writeln!(text, "typedef {} {ty};", shape.specifier()).unwrap();
            write!(variables, "{ty} v{index}; ").unwrap();
            shape.leaves(format!("v{index}"), &mut leaves);
            match index {
                0 => result_leaves = leaves.len(),
                _ if index <= self.named => named.push(format!("{ty} v{index}")),
                _ => write!(fetches, "{ty} v{index} = va_arg(list, {}); ", shape.promoted(&ty)).unwrap(),
            }
            passed.extend((index > 0).then(|| format!("v{index}")));
        }
        if !fetches.is_empty() {
            named.push("...".to_owned());
            fetches = format!("va_list list; va_start(list, v{}); {fetches}", self.named);
        }
        let each = |action: &str, leaves: &[(String, String)]| -> String {
            leaves.iter().map(|(path, value)| format!("{action}({path}, {value}); ")).collect()
        };
        let (result, arguments) = leaves.split_at(result_leaves);
        let (named, passed, ty) = (named.join(", "), passed.join(", "), format!("t{number}_0"));
        let (check_arguments, set_result) = (each("CHECK", arguments), each("SET", result));
        let (set_arguments, check_result) = (each("SET", arguments), each("CHECK", result));
        text + &format!(
            "{ty} OWN(f{number})({named}) {{ {ty} v0; {fetches}{check_arguments}{set_result}return v0; }}\n\
             {ty} OTHER(f{number})({named});\n\
             void OWN(call{number})(void) {{ {variables}{set_arguments}v0 = OTHER(f{number})({passed}); {check_result}}}\n"
        )
    }
}

const PRELUDE: &str = r#"#include <stdarg.h>
int printf(const char *, ...);
#define SET(object, value) object = value
#define CHECK(object, value) if (object != value) printf("%s: %s is wrong\n", __func__, #object)
"#;

#[test]
fn generated_signatures_agree_with_gcc() {
    let count = std::env::var("KLC_SIGNATURES").map_or(150, |count| count.parse().unwrap());
    let mut runner = TestRunner::deterministic();
    let signatures: Vec<_> = (0..count).map(|_| signature().new_tree(&mut runner).unwrap().current()).collect();
    let functions: String = signatures.iter().enumerate().map(|(number, signature)| signature.source(number)).collect();
    let calls: String = (0..count).map(|number| format!("OWN(call{number})(); ")).collect();
    let half = format!("{PRELUDE}{functions}void OWN(all)(void) {{ {calls}}}\n");
    let main = "int puts(const char *); void klc_all(void), gcc_all(void);\nint main(void) { klc_all(); gcc_all(); puts(\"done\"); }";
    let scratch = Scratch::with(&[("half.c", &half), ("main.c", main)]);
    scratch.run("gcc -w -c half.c -DOWN(name)=gcc_##name -DOTHER(name)=klc_##name -o gcc.o").success();
    for level in ["-O0", "-O2"] {
        let line =
            format!("klc run --verify {level} main.c half.c gcc.o -DOWN(name)=klc_##name -DOTHER(name)=gcc_##name");
        let output = scratch.run(&line).success();
        let number = output
            .split(':')
            .next()
            .and_then(|name| name.trim_start_matches(|c: char| !c.is_numeric()).parse::<usize>().ok());
        assert_eq!(
            output,
            "done\n",
            "at {level}:\n{}",
            number.map_or(String::new(), |number| signatures[number].source(number))
        );
    }
}
