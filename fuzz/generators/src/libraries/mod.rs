//! A program and its shared libraries, which define the same few names and use each other's.
//!
//! Each *module* is two C files, and each file is compiled, and each module linked, by klc or by gcc. All of them are
//! one text, which starts with the commands that build it. What it must print comes from [`Name::bound_in`], a model of
//! the dynamic linker, so no linker is trusted.

mod commands;

use std::collections::HashMap;

pub use commands::COMMAND_MARK;

use crate::choices::Chooser;
use crate::{Choices, Language, Outcome, Program};

/// The number of the module that is the executable. The dynamic linker searches the others in their order.
const PROGRAM: usize = 0;
const ITEMS: usize = 3;

const HEAD: &str = "\
int printf(const char *, ...), pthread_create(long *, void *, void *(*)(void *), void *), pthread_join(long, void **);
void *dlopen(const char *, int), *dlsym(void *, const char *);
void show(long), show_address(const void *);
extern const long __start_marks[], __stop_marks[];
";

/// An address differs from run to run, so what is shown is how many others were seen before it.
const SHOWING: &str = "\
void show(long value) { printf(\"%ld\\n\", value); }
void show_address(const void *address) {
    static const void *seen[200];
    int number = 0;
    while (seen[number] && seen[number] != address) number++;
    seen[number] = address;
    show(number);
}
";

#[derive(Clone, Copy, Default)]
struct Module {
    /// It is loaded by `dlopen`, so no other module sees its names.
    is_plug_in: bool,
    /// It has a version script.
    has_versions: bool,
    /// `-Bsymbolic-functions`
    is_symbolic: bool,
    /// How many items it has in the section `marks`.
    marks: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Function,
    Variable,
    ThreadVariable,
    Constant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exposure {
    Default,
    Weak,
    Protected,
    Hidden,
    /// By the version script.
    Local,
}

#[derive(Clone, Copy)]
struct Definition {
    module: usize,
    half: usize,
    exposure: Exposure,
    /// What a function returns, or each item of a variable starts as.
    value: i64,
    /// An earlier name, whose result a function adds to its own.
    callee: Option<usize>,
}

struct Name {
    kind: Kind,
    align: usize,
    /// In the order of their modules.
    definitions: Vec<Definition>,
}

impl Name {
    fn defined_in(&self, module: usize) -> Option<Definition> {
        self.definitions.iter().copied().find(|definition| definition.module == module)
    }

    /// Whether a library keeps to its own definition, although it exports it.
    fn is_pinned(&self, definition: Definition, modules: &[Module]) -> bool {
        definition.exposure == Exposure::Protected
            || self.kind == Kind::Function && modules[definition.module].is_symbolic
    }

    /// The definition that the name means in a module.
    fn bound_in(&self, module: usize, modules: &[Module]) -> Option<Definition> {
        let is_exported = |definition: &Definition| !matches!(definition.exposure, Exposure::Hidden | Exposure::Local);
        let own = self.defined_in(module);
        if own.is_some_and(|own| !is_exported(&own) || self.is_pinned(own, modules)) {
            return own;
        }
        let mut exported = self.definitions.iter().copied().filter(is_exported);
        exported.find(|definition| !modules[definition.module].is_plug_in).or(own)
    }
}

/// How code gets to a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    Direct,
    /// Through a pointer that is made as the code runs.
    Pointer,
    /// Through a constant pointer, which the dynamic linker must write.
    Table,
    /// It only shows the address.
    Address,
}

#[derive(Clone, Copy)]
struct Use {
    module: usize,
    half: usize,
    name: usize,
    item: usize,
    route: Route,
}

/// A name, the module that defines it, and the thread if each has its own.
type Object = (usize, usize, usize);

struct Generator<'c, 'a> {
    choices: &'c mut Choices<'a>,
    modules: Vec<Module>,
    names: Vec<Name>,
    /// In the order in which they run.
    uses: Vec<Use>,
}

impl<'a> Chooser<'a> for Generator<'_, 'a> {
    fn choices(&mut self) -> &mut Choices<'a> {
        self.choices
    }
}

pub fn generate(choices: &mut Choices) -> Option<Program> {
    let mut generator = Generator { choices, modules: vec![Module::default()], names: Vec::new(), uses: Vec::new() };
    generator.choose_modules();
    generator.parts(12, Generator::add_name);
    if generator.names.is_empty() {
        return None;
    }
    for module in 0..generator.modules.len() {
        for half in 0..2 {
            generator.parts(10, |this| this.add_use(module, half));
        }
    }
    let source = generator.part(Generator::commands) + &generator.text();
    let expected = Outcome { output: generator.output(), ..Outcome::default() };
    Some(Program { language: Language::C, source, expected: Some(expected) })
}

impl Generator<'_, '_> {
    fn choose_modules(&mut self) {
        self.modules[PROGRAM].marks = self.choices.below(3);
        let libraries = self.parts(3, |this| Module {
            is_plug_in: false,
            has_versions: this.choices.percent(40),
            is_symbolic: this.choices.percent(15),
            marks: this.choices.below(3),
        });
        self.modules.extend(libraries);
        if let [_, .., last] = &mut self.modules[..] {
            last.is_plug_in = self.choices.percent(35);
        }
    }

    fn add_name(&mut self) {
        let kind = self.choices.pick(&[Kind::Function, Kind::Variable, Kind::ThreadVariable, Kind::Constant]);
        // A plug-in with the initial-exec model gets its room from a reserve that is aligned no further than 64.
        let align = self.choices.pick(&[8, 8, 16, if kind == Kind::ThreadVariable { 64 } else { 8192 }]);
        let mut definitions = Vec::new();
        for module in 0..self.modules.len() {
            definitions.extend(self.part(|this| this.choices.percent(45).then(|| this.definition(kind, module))));
        }
        self.names.push(Name { kind, align, definitions });
    }

    fn definition(&mut self, kind: Kind, module: usize) -> Definition {
        let exposure = match self.choices.below(10) {
            6 => Exposure::Weak,
            // A protected variable cannot be copied into the executable.
            7 if kind == Kind::Function && module != PROGRAM => Exposure::Protected,
            8 => Exposure::Hidden,
            9 if self.modules[module].has_versions => Exposure::Local,
            _ => Exposure::Default,
        };
        let value = match kind {
            // A compiler may take a constant's value from any definition.
            Kind::Constant => 7 + self.names.len() as i64,
            Kind::Variable | Kind::ThreadVariable if !self.choices.percent(70) => 0,
            _ => (1000 * (self.names.len() + 1) + 100 * module) as i64,
        };
        let callee =
            self.names.iter().rposition(|name| name.kind == Kind::Function).filter(|&callee| {
                kind == Kind::Function && self.names[callee].bound_in(module, &self.modules).is_some()
            });
        Definition { module, half: self.choices.below(2), exposure, value, callee }
    }

    fn add_use(&mut self, module: usize, half: usize) {
        let (number, item) = (self.choices.below(self.names.len()), self.choices.below(ITEMS));
        let name = &self.names[number];
        let route = match self.choices.pick(&[Route::Direct, Route::Pointer, Route::Table, Route::Address]) {
            // No ABI says what the address of a missing thread-local variable is.
            _ if name.kind == Kind::ThreadVariable && name.bound_in(module, &self.modules).is_none() => return,
            // Such a function may have one address in its library and another in the executable.
            _ if name.definitions.iter().any(|&it| name.is_pinned(it, &self.modules)) => Route::Direct,
            Route::Table if name.kind == Kind::ThreadVariable => Route::Pointer,
            route => route,
        };
        self.uses.push(Use { module, half, name: number, item, route });
    }

    fn text(&self) -> String {
        let mut text = HEAD.to_owned();
        for module in 0..self.modules.len() {
            text += &format!("void run_{module}_0(void), run_{module}_1(void);\n");
        }
        for module in 0..self.modules.len() {
            for half in 0..2 {
                text += &format!("#ifdef FILE_{module}_{half}\n{}#endif\n", self.file(module, half));
            }
        }
        text
    }

    fn file(&self, module: usize, half: usize) -> String {
        let mut text: String = (0..self.names.len()).map(|name| self.declaration(name, module, half)).collect();
        let marks = self.modules[module].marks;
        let mut body = String::new();
        for &used in self.uses.iter().filter(|used| (used.module, used.half) == (module, half)) {
            body += &format!("    {}\n", self.statement(used));
        }
        if half == 0 {
            text += "static int started;\n__attribute__((constructor)) static void start(void) { started++; }\n";
            body += &format!("    run_{module}_1();\n    show(started);\n");
            if marks > 0 {
                text +=
                    &format!("__attribute__((used, section(\"marks\"))) static const long mark[{marks}] = {{1}};\n");
                body += "    show(__stop_marks - __start_marks);\n";
            }
        }
        text += &format!("void run_{module}_{half}(void) {{\n{body}}}\n");
        if (module, half) == (PROGRAM, 0) { text + SHOWING + &self.main() } else { text }
    }

    fn declaration(&self, number: usize, module: usize, half: usize) -> String {
        let name = &self.names[number];
        let head = match name.kind {
            Kind::Function => format!("long n{number}(void)"),
            Kind::Variable => format!("long n{number}[{ITEMS}]"),
            Kind::ThreadVariable => format!("_Thread_local long n{number}[{ITEMS}]"),
            Kind::Constant => format!("const long n{number}[{ITEMS}]"),
        };
        let Some(Definition { exposure, value, callee, .. }) = name.defined_in(module).filter(|it| it.half == half)
        else {
            let is_missing = name.bound_in(module, &self.modules).is_none();
            return format!("{}extern {head};\n", if is_missing { "__attribute__((weak)) " } else { "" });
        };
        let attribute = match exposure {
            Exposure::Default | Exposure::Local => "",
            Exposure::Weak => "__attribute__((weak)) ",
            Exposure::Protected => "__attribute__((visibility(\"protected\"))) ",
            Exposure::Hidden => "__attribute__((visibility(\"hidden\"))) ",
        };
        match (name.kind, callee) {
            (Kind::Function, Some(callee)) => format!("{attribute}{head} {{ return {value} + n{callee}(); }}\n"),
            (Kind::Function, None) => format!("{attribute}{head} {{ return {value}; }}\n"),
            _ => format!("{attribute}_Alignas({}) {head} = {{{value}, {value}, {value}}};\n", name.align),
        }
    }

    fn statement(&self, Use { module, name: number, item, route, .. }: Use) -> String {
        let (kind, name) = (self.names[number].kind, format!("n{number}"));
        let (address, pointer, action) = match kind {
            Kind::Function => (name.clone(), "long (*QUALIFIER p)(void)", "(@)()"),
            Kind::Constant => (format!("&{name}[{item}]"), "const long *QUALIFIER p", "*(@)"),
            _ => (format!("&{name}[{item}]"), "long *QUALIFIER p", "++*(@)"),
        };
        let through = |storage: &str, qualifier: &str| {
            let pointer = pointer.replace("QUALIFIER", qualifier);
            format!("{{ {storage}{pointer} = {address}; show({}); }}", action.replace('@', "p"))
        };
        match route {
            _ if self.names[number].bound_in(module, &self.modules).is_none() => format!("show({name} != 0);"),
            Route::Direct => format!("show({});", action.replace('@', &address)),
            Route::Pointer => through("", "volatile"),
            Route::Table => through("static ", "const volatile"),
            Route::Address if kind == Kind::Function => format!("show_address({name});"),
            Route::Address => {
                let align = self.names[number].align;
                format!("{{ const void *volatile p = {name}; show_address(p); show((long)p % {align}); }}")
            }
        }
    }

    /// Every module's code runs on the first thread, and then on a second.
    fn main(&self) -> String {
        let mut calls = String::new();
        for (number, module) in self.modules.iter().enumerate() {
            calls += &match module.is_plug_in {
                true => format!("((void (*)(void))dlsym(dlopen(\"./lib{number}.so\", 1), \"run_{number}_0\"))(); "),
                false => format!("run_{number}_0(); "),
            };
        }
        format!("static void *run(void *unused) {{ {calls}return unused; }}\n")
            + "int main(void) { long id; run(0); return pthread_create(&id, 0, run, 0) || pthread_join(id, 0); }\n"
    }

    fn output(&self) -> String {
        let mut shown: Vec<i64> = Vec::new();
        let mut increments: HashMap<(Object, usize), i64> = HashMap::new();
        let mut addresses: HashMap<Object, i64> = HashMap::new();
        for thread in 0..2 {
            for (number, module) in self.modules.iter().enumerate() {
                for used in self.uses.iter().filter(|used| used.module == number) {
                    let name = &self.names[used.name];
                    let Some(definition) = name.bound_in(number, &self.modules) else {
                        shown.push(0);
                        continue;
                    };
                    let object =
                        (used.name, definition.module, if name.kind == Kind::ThreadVariable { thread } else { 0 });
                    if used.route == Route::Address {
                        let next = addresses.len() as i64;
                        shown.push(*addresses.entry(object).or_insert(next));
                        shown.extend((name.kind != Kind::Function).then_some(0));
                    } else if matches!(name.kind, Kind::Function | Kind::Constant) {
                        shown.push(self.result(definition));
                    } else {
                        let count = increments.entry((object, used.item)).or_default();
                        *count += 1;
                        shown.push(definition.value + *count);
                    }
                }
                shown.push(1);
                shown.extend((module.marks > 0).then_some(module.marks as i64));
            }
        }
        shown.iter().map(|value| format!("{value}\n")).collect()
    }

    fn result(&self, definition: Definition) -> i64 {
        let callee = definition.callee.and_then(|name| self.names[name].bound_in(definition.module, &self.modules));
        definition.value + callee.map_or(0, |callee| self.result(callee))
    }
}
