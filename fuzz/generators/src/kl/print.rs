//! The tree of a generated program as KL source.

use super::tree::*;
use super::value::Value;
use crate::{commas, indent};

pub fn source(module: &Module, guarded: &[bool]) -> String {
    let printer = Printer { guarded };
    let mut text = String::new();
    for (number, function) in module.functions.iter().enumerate() {
        if number + 1 == module.functions.len() {
            text += &format!("fn main() {{\n{}println(checksum);\n}}\n", printer.statement(&function.body));
        } else {
            let generics = if function.is_generic { "<T>" } else { "" };
            text +=
                &format!("fn f{number}{generics}({}){}\n\n", parameters(function), printer.result_and_body(function));
        }
    }
    for (variable, ty, value) in &module.statics {
        text += &format!("static v{variable}: {} = {};\n", type_name(ty), printer.expected(value));
    }
    let has_slots =
        text.contains("Slot<") || text.contains("fetch(") || text.contains(".get()") || text.contains(".set(");
    for (number, fields) in module.structs.iter().enumerate() {
        let first = type_name(&fields[0]);
        text += &format!("struct S{number} {{ {} }}\nimpl S{number} {{\n", named(fields.iter().map(type_name)));
        if has_slots {
            text += &format!("fn get(self) -> {first} {{ self.f0 }}\n");
            text += &format!("fn set(inout self, value: {first}) {{ self.f0 = value; }}\n");
        }
        if Shape::Struct(number).has_to_str() && module.printable_structs[number] {
            text += "fn to_str(self) -> str { f\"<{self}>\" }\n";
        }
        text += "}\n";
    }
    for (number, variants) in module.enums.iter().enumerate() {
        let variant = |(index, payload): (usize, &Vec<Type>)| {
            format!(
                "V{index}{}",
                payload_of(Shape::Variant { of: number, number: index }, payload.iter().map(type_name))
            )
        };
        text += &format!("enum E{number} {{ {} }}\n", commas(variants.iter().enumerate(), variant));
    }
    for helper in include_str!("helpers.kl").split("\n\n") {
        let name = helper.split_once("fn ").and_then(|(_, rest)| rest.split(['<', '(']).next());
        let variable = helper.strip_prefix("static ").and_then(|rest| rest.split(':').next());
        if name.is_some_and(|name| name == "mix" || text.contains(&format!("{name}(")))
            || variable.is_some_and(|variable| text.contains(variable))
        {
            text += &format!("{}\n", helper.trim_end());
        }
    }
    if text.contains("Slot<") {
        text += "interface Slot<T> { fn get(self) -> T; fn set(inout self, value: T); }\n";
    }
    indent(&text)
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Unit => "()".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Int(int) => format!("{}{}", if int.is_signed { 'i' } else { 'u' }, int.bits),
        Type::F32 => "f32".to_owned(),
        Type::F64 => "f64".to_owned(),
        Type::Str => "str".to_owned(),
        Type::Tuple(items) => format!("({})", commas(items, type_name)),
        Type::Array(item, length) => format!("[{length}]{}", type_name(item)),
        Type::List(item) => format!("[]{}", type_name(item)),
        Type::Map(key, value) => format!("Map<{}, {}>", type_name(key), type_name(value)),
        Type::Option(item) => format!("Option<{}>", type_name(item)),
        Type::Ref(item) => format!("&{}", type_name(item)),
        Type::Function(parameters, result) => format!("fn({}) -> {}", commas(parameters, type_name), type_name(result)),
        Type::Struct(number) => format!("S{number}"),
        Type::Enum(number) => format!("E{number}"),
        Type::Slot(_, item) => format!("Slot<{}>", type_name(item)),
        Type::Parameter => "T".to_owned(),
    }
}

fn parameters(function: &Function) -> String {
    commas(&function.parameters, |Parameter { variable, ty, is_inout }| {
        format!("{}v{variable}: {}", if *is_inout { "inout " } else { "" }, type_name(ty))
    })
}

fn named(parts: impl Iterator<Item = String>) -> String {
    commas(parts.enumerate(), |(index, part)| format!("f{index}: {part}"))
}

/// What follows the name of a struct or a variant.
fn payload_of(shape: Shape, parts: impl Iterator<Item = String>) -> String {
    let parts: Vec<String> = parts.collect();
    match parts.len() {
        0 => String::new(),
        _ if shape.has_names() => format!(" {{ {} }}", named(parts.into_iter())),
        _ => format!("({})", parts.join(", ")),
    }
}

/// A value or a pattern of this shape.
fn group(shape: Shape, parts: impl Iterator<Item = String>) -> String {
    match shape {
        Shape::Tuple => format!("({})", commas(parts, |part| part)),
        Shape::Array | Shape::List => format!("[{}]", commas(parts, |part| part)),
        Shape::Map => "Map.new()".to_owned(),
        Shape::Struct(number) => format!("(S{number}{})", payload_of(shape, parts)),
        Shape::Variant { of, number } => format!("(E{of}.V{number}{})", payload_of(shape, parts)),
        Shape::Some => format!("Some{}", payload_of(shape, parts)),
        Shape::None => "None".to_owned(),
    }
}

fn field(of: String, shape: Shape, index: usize) -> String {
    format!("{of}.{}{index}", if shape == Shape::Tuple { "" } else { "f" })
}

fn pattern(of: &Pattern) -> String {
    match of {
        Pattern::Any => "_".to_owned(),
        Pattern::Bind(variable) => format!("v{variable}"),
        Pattern::Range(low, high) if low == high => low.to_string(),
        Pattern::Range(low, high) => format!("{low}..={high}"),
        Pattern::Group(shape, parts) => group(*shape, parts.iter().map(pattern)),
        Pattern::Elements(parts, rest) => {
            let part = |(index, part)| format!("{}{}", if Some(index) == *rest { ".." } else { "" }, pattern(part));
            format!("[{}]", commas(parts.iter().enumerate(), part))
        }
        Pattern::Either(either) => format!("{} | {}", pattern(&either[0]), pattern(&either[1])),
    }
}

fn symbol(operator: Operator) -> &'static str {
    const SYMBOLS: [&str; 21] = [
        "+", "-", "*", "/", "%", "+%", "-%", "*%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=", "&&",
        "||",
    ];
    SYMBOLS[operator as usize]
}

/// How a primitive is written, with `$` for each argument.
fn template(primitive: Primitive, is_guarded: bool) -> &'static str {
    use Primitive::*;
    match primitive {
        Negate if is_guarded => "negative($)",
        Abs if is_guarded => "magnitude($)",
        Negate => "(-$)",
        Not => "(!$)",
        Complement => "(~$)",
        New => "(new $)",
        Abs => "abs($)",
        Min => "min($, $)",
        Max => "max($, $)",
        CountOnes => "$.count_ones()",
        LeadingZeros => "$.leading_zeros()",
        TrailingZeros => "$.trailing_zeros()",
        RotateLeft => "$.rotate_left($)",
        RotateRight => "$.rotate_right($)",
        Len => "$.len()",
        Format => "f\"{$}\"",
        Tail => "tail($)",
        UnwrapOr => "$.unwrap_or($)",
        Copy => "$.copy()",
        Reverse => "$.reverse()",
        Sort => "$.sort()",
        MapItems => "$.map($)",
        MapRange => "(0..$).map($)",
        Contains => "$.contains($)",
        GetSlot => "$.get()",
        SetSlot => "$.set($)",
        Fetch => "fetch($)",
        Get => "$.get($)",
        Remove => "$.remove($)",
        Put => "put($, $, $)",
        Grow => "grow($, $)",
        Shrink => "shrink($)",
        Swap => "swap($, $)",
        Noise => "noise()",
        Checksum => "checksum",
        Mix => "mix($)",
        Print => "println($)",
    }
}

struct Printer<'g> {
    guarded: &'g [bool],
}

impl Printer<'_> {
    fn result_and_body(&self, function: &Function) -> String {
        format!(" -> {} {}", type_name(&function.result), self.block(&function.body))
    }

    fn block(&self, body: &Expr) -> String {
        let (statements, value) = match body {
            Expr::Block(statements, value) => (&statements[..], &**value),
            _ => (&[][..], body),
        };
        let statements: String = statements.iter().map(|statement| self.statement(statement)).collect();
        match value {
            Expr::Literal(Value::Unit) => format!("{{\n{statements}}}"),
            _ if statements.is_empty() => format!("{{ {} }}", self.operand(value)),
            _ => format!("{{\n{statements}{}\n}}", self.operand(value)),
        }
    }

    fn statement(&self, statement: &Expr) -> String {
        match statement {
            Expr::Literal(Value::Unit) => String::new(),
            Expr::Let { variable, ty, is_mutable, value } => {
                let keyword = if *is_mutable { "var" } else { "let" };
                format!("{keyword} v{variable}: {} = {};\n", type_name(ty), self.expected(value))
            }
            Expr::Assign { place, operator: None, value } => {
                format!("{} = {};\n", self.place(place), self.expected(value))
            }
            Expr::Assign { place, operator: Some((operator, ty, site)), value } => {
                let (operator, right) = self.guard(*operator, ty, *site, value);
                format!("{} {}= {right};\n", self.place(place), symbol(operator))
            }
            Expr::Loop { variable, iteration, body } => self.loop_statement(*variable, iteration, body),
            Expr::BreakWith(label, value) => format!("break l{label} {};\n", self.operand(value)),
            Expr::Defer(body) => format!("defer {}\n", self.block(body)),
            Expr::Break(label) => format!("break l{label};\n"),
            Expr::Continue(label) => format!("continue l{label};\n"),
            Expr::Return(value) => format!("return {};\n", self.expected(value)),
            Expr::If(..) | Expr::Match(..) | Expr::Block(..) => self.braced(statement) + "\n",
            _ => self.operand(statement) + ";\n",
        }
    }

    fn loop_statement(&self, variable: Variable, iteration: &Iteration, body: &Expr) -> String {
        let (name, body) = (format!("v{variable}"), self.block(body));
        let label = format!("l{variable}");
        let label = if body.contains(&format!("{label};")) { label + ": " } else { String::new() };
        let items = match iteration {
            Iteration::While { condition, limit } => {
                let head = format!("while {name} < {limit} && {}", self.operand(condition));
                return format!("var {name} = 0;\n{label}{head} {{\n{name} += 1;{}\n", &body[1..]);
            }
            Iteration::Range { start, end, is_inclusive, is_reversed, step } => {
                let range =
                    format!("{}..{}{}", self.operand(start), if *is_inclusive { "=" } else { "" }, self.operand(end));
                match (is_reversed, step) {
                    (false, 1) => range,
                    (true, 1) => format!("({range}).rev()"),
                    _ => format!("({range}).step({step})"),
                }
            }
            Iteration::Items { of, is_enumerated } => {
                self.operand(of) + if *is_enumerated { ".enumerate()" } else { "" }
            }
        };
        format!("{label}for {name} in {items} {body}\n")
    }

    fn place(&self, place: &Place) -> String {
        place.steps.iter().fold(format!("v{}", place.root), |base, step| match step {
            Step::Field(shape, index) => field(base, *shape, *index),
            Step::Deref => format!("(*{base})"),
            Step::Entry(key) => format!("{base}[{}]", self.expected(&Expr::Literal(key.clone()))),
            Step::Index { index, length, site } if self.guarded[site.number] => {
                let length = length.map_or_else(|| format!("{base}.len()"), |length| length.to_string());
                format!("{base}[wrap({} as i64, {length})]", self.operand(index))
            }
            Step::Index { index, .. } => format!("{base}[{}]", self.operand(index)),
        })
    }

    /// The operator and the right operand to write, which cannot panic if the site is guarded. Division is left.
    fn guard(&self, operator: Operator, ty: &Type, site: Site, right: &Expr) -> (Operator, String) {
        use Operator::*;
        match (operator, ty) {
            (ShiftLeft | ShiftRight, Type::Int(int)) if self.guarded[site.number] => {
                (operator, format!("({} & {})", self.operand(right), int.bits - 1))
            }
            (ShiftLeft | ShiftRight, _) => (operator, self.operand(right)),
            (Add, _) if self.guarded[site.number] => (WrappingAdd, self.beside_number(right)),
            (Sub, _) if self.guarded[site.number] => (WrappingSub, self.beside_number(right)),
            (Mul, _) if self.guarded[site.number] => (WrappingMul, self.beside_number(right)),
            _ => (operator, self.beside_number(right)),
        }
    }

    /// The right operand of an operator, where a literal takes the type of the left one.
    fn beside_number(&self, right: &Expr) -> String {
        if matches!(right, Expr::Literal(_)) { self.expected(right) } else { self.operand(right) }
    }

    /// An expression where the context expects its type.
    fn expected(&self, expression: &Expr) -> String {
        match expression {
            Expr::Literal(value @ Value::Str(_)) => format!("\"{}\"", value.text().unwrap_or_default()),
            Expr::Literal(value) => value.text().unwrap_or_default(),
            Expr::Build(_, shape, parts) => group(*shape, parts.iter().map(|part| self.expected(part))),
            Expr::Repeat(_, item, length) => format!("[{}; {length}]", self.expected(item)),
            _ => self.operand(expression),
        }
    }

    /// An expression that has its type whatever the context, and binds as tightly as a name.
    fn operand(&self, expression: &Expr) -> String {
        let annotated = |ty: &Type| format!("({{ let t: {} = {}; t }})", type_name(ty), self.expected(expression));
        match expression {
            Expr::Literal(Value::Int(value, ty)) => match (*value as i64, *ty) {
                (i64::MIN, Int::I64) => "i64.MIN".to_owned(),
                (i64::MIN, _) => "(i64.MIN as u64)".to_owned(),
                (value, Int::I64) => format!("({value} as i64)"),
                (value, ty) => format!("({value} as {})", type_name(&Type::Int(ty))),
            },
            Expr::Literal(Value::F32(value)) => format!("({:?} as f32)", f64::from(*value)),
            Expr::Literal(Value::F64(value)) => format!("({value:?} as f64)"),
            Expr::Literal(_) | Expr::Build(_, Shape::Struct(_) | Shape::Variant { .. }, _) => self.expected(expression),
            Expr::Build(_, shape @ (Shape::Tuple | Shape::Some), parts) => {
                group(*shape, parts.iter().map(|part| self.operand(part)))
            }
            Expr::Build(ty, ..) | Expr::Repeat(ty, ..) => annotated(ty),
            Expr::Read(place) => self.place(place),
            Expr::Inout(place) => format!("inout {}", self.place(place)),
            Expr::Binary { operator, ty, operands, site } => {
                match (operator, self.guard(*operator, ty, *site, &operands[1])) {
                    (Operator::Div | Operator::Rem, (_, right)) if self.guarded[site.number] => {
                        let name = if *operator == Operator::Div { "divide" } else { "remainder" };
                        format!("{name}({}, {right})", self.operand(&operands[0]))
                    }
                    (_, (operator, right)) => format!("({} {} {right})", self.operand(&operands[0]), symbol(operator)),
                }
            }
            Expr::Convert(operand, ty) => format!("({} as {})", self.operand(operand), type_name(ty)),
            Expr::Primitive(primitive, arguments, site) => {
                let arguments = arguments.iter().map(|argument| self.operand(argument)).chain([String::new()]);
                let pieces = template(*primitive, self.guarded[site.number]).split('$').zip(arguments);
                pieces.map(|(piece, argument)| piece.to_owned() + &argument).collect()
            }
            Expr::Field(of, shape, index) => field(self.operand(of), *shape, *index),
            Expr::Call(function, arguments) => {
                format!("f{function}({})", commas(arguments, |argument| self.operand(argument)))
            }
            Expr::Closure(function) => format!("(|{}|{})", parameters(function), self.result_and_body(function)),
            Expr::Apply(parts) => {
                format!("({})({})", self.operand(&parts[0]), commas(&parts[1..], |part| self.expected(part)))
            }
            Expr::ValueLoop(label, body) => format!("(l{label}: loop {})", self.block(body)),
            Expr::Try(option) => self.operand(option) + "?",
            _ => format!("({})", self.braced(expression)),
        }
    }

    fn braced(&self, expression: &Expr) -> String {
        match expression {
            Expr::If(parts) => {
                let has_else = !matches!(parts[2], Expr::Literal(Value::Unit));
                let otherwise = if has_else { format!(" else {}", self.block(&parts[2])) } else { String::new() };
                format!("if {} {}{otherwise}", self.operand(&parts[0]), self.block(&parts[1]))
            }
            Expr::Match(subject, arms) => {
                let arm = |Arm { pattern: of, guard, body }: &Arm| {
                    let guard = guard.as_ref().map(|guard| format!(" if {}", self.operand(guard))).unwrap_or_default();
                    format!("{}{guard} => {},\n", pattern(of), self.block(body))
                };
                format!("match {} {{\n{}}}", self.operand(subject), arms.iter().map(arm).collect::<String>())
            }
            _ => self.block(expression),
        }
    }
}
