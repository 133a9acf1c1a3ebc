//! One ABI: everything public in our C headers must be as it is in glibc's.
//!
//! gcc reads our headers to list what they declare. Each name becomes a line of a probe, which klc builds with our
//! headers and gcc with glibc's. The two must give the same facts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::{self, Scratch};

/// What glibc 2.36 does not declare: two functions that it keeps for older standards, and what programs expect of a
/// Linux library that does not call itself glibc.
const NOT_IN_GLIBC: &str = "gets bsd_signal strlcpy strlcat __freadahead __freadptr __freadptrinc __fseterr";

/// glibc's is a call of `sysconf`, which gives this same number.
const CONSTANT_ONLY_HERE: &str = "PTHREAD_STACK_MIN";

/// Under `_GNU_SOURCE` glibc gives GNU's, which programs expect only of a library that defines `__GLIBC__`.
const ALWAYS_POSIXS: &str = "strerror_r";

/// The type that each macro in braces initialises, by a word of its name.
const INITIALISERS: [(&str, &str); 5] = [
    ("MUTEX", "pthread_mutex_t"),
    ("COND", "pthread_cond_t"),
    ("RWLOCK", "pthread_rwlock_t"),
    ("ONCE", "once_flag"),
    ("IN6ADDR", "struct in6_addr"),
];

/// What macros with parameters are tried on.
const SAMPLES: [[&str; 4]; 4] =
    [["0", "1", "2", "3"], ["3", "2", "5", "1"], ["0x137f", "9", "4", "7"], ["0x81a4", "0x1f", "6", "2"]];

const PROBE_TYPES: &str = r#"
struct probe_fact { long double number; const void *bytes; unsigned long size; };
#define PROBE_NUMBER(x) {(long double)(x)}
#define PROBE_BYTES(type, ...) {0, &(type)__VA_ARGS__, sizeof(type)}
#define PROBE_SHAPE(x) PROBE_NUMBER(sizeof(x) * 1000 + PROBE_KIND(x))
#define PROBE_KIND(x) _Generic(x, char: 1, signed char: 1, short: 1, int: 1, long: 1, long long: 1, unsigned char: 2, \
    unsigned short: 2, unsigned: 2, unsigned long: 2, unsigned long long: 2, float: 3, double: 3, long double: 3, default: 0)
"#;

struct Probe {
    scratch: Scratch,
    includes: String,
    /// The options with which gcc reads our headers.
    ours: String,
    faults: Vec<String>,
}

impl Probe {
    fn new(features: &str) -> Probe {
        let root = support::repository("lib/c/include");
        let mut includes = format!("{features}\n");
        for entry in support::entries(&root) {
            for path in if entry.is_dir() { support::entries(&entry) } else { vec![entry] } {
                let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
                // The others are the compiler's own.
                let is_glibcs = |directory: &str| Path::new(directory).join(name).exists();
                let is_shared = is_glibcs("/usr/include") || is_glibcs("/usr/include/x86_64-linux-gnu");
                let is_kernels = ["sys/kd.h", "sys/vt.h", "sys/soundcard.h"].contains(&name);
                if is_shared && !is_kernels && !name.starts_with("bits/") && !["tgmath.h", "complex.h"].contains(&name)
                {
                    includes += &format!("#include <{name}>\n");
                }
            }
        }
        // glibc's <resolv.h> makes a macro of this name, which is also a member in <elf.h>.
        includes += "#undef p_type\n";
        let scratch = Scratch::with(&[("all.c", &includes)]);
        Probe { scratch, includes, ours: format!("-nostdinc -I{}", root.display()), faults: Vec::new() }
    }

    fn write(&self, name: &str, lines: &[String]) {
        self.scratch.write(name, format!("{}{PROBE_TYPES}#line 1\n{}\n", self.includes, lines.join("\n")));
    }

    /// Which of the lines gcc accepts after the headers.
    fn accepts(&self, options: &str, lines: &[String]) -> Vec<bool> {
        self.write("try.c", lines);
        let quietly = "-w -fsyntax-only -ftrack-macro-expansion=0 -fno-diagnostics-show-caret";
        let mut is_accepted = vec![true; lines.len()];
        for error in self.scratch.run(&format!("gcc {quietly} {options} try.c")).stderr.lines() {
            if error.contains(": error: ") {
                let line = error.strip_prefix("try.c:").and_then(|rest| rest.split(':').next()?.parse::<usize>().ok());
                is_accepted[line.unwrap_or_else(|| panic!("{error}")) - 1] = false;
            }
        }
        is_accepted
    }

    /// Splits facts, which are initialisers of a `struct probe_fact`, into the constant ones and the rest.
    fn split_constant(&self, options: &str, facts: Vec<String>) -> (Vec<String>, Vec<String>) {
        let line = |(number, fact)| format!("struct probe_fact fact{number} = {fact};");
        let is_accepted = self.accepts(options, &facts.iter().enumerate().map(line).collect::<Vec<_>>());
        let mut verdicts = is_accepted.into_iter();
        facts.into_iter().partition(|_| verdicts.next().unwrap())
    }

    fn complain(&mut self, subject: &str, complaint: &str) {
        let is_excused =
            |word| NOT_IN_GLIBC.split(' ').chain([CONSTANT_ONLY_HERE, ALWAYS_POSIXS]).any(|name| name == word);
        if !words(subject).any(is_excused) {
            self.faults.push(format!("{subject}: {complaint}"));
        }
    }

    fn macro_facts(&self) -> Vec<String> {
        let list = |file: &str| self.scratch.run(&format!("gcc -w -dM -E {} -xc {file}", self.ours)).success();
        let (all, predefined) = (list("all.c"), list("/dev/null"));
        let predefined: BTreeSet<&str> = predefined.lines().collect();
        let (mut facts, mut plain, mut with_parameters) = (Vec::new(), Vec::new(), Vec::new());
        for line in all.lines().filter(|line| !predefined.contains(line)) {
            let (head, body) = line["#define ".len()..].split_once(' ').unwrap();
            if head.starts_with("__") || body.is_empty() || head == body || head == "_FEATURES_H" {
                continue;
            }
            if let Some((name, parameters)) = head.split_once('(') {
                // Only those that give a value are in capitals and have no block.
                if name == name.to_uppercase() && !body.contains(['{', '}', ';']) && !body.contains("__") {
                    let count = parameters.split(',').count().min(4);
                    let call = |sample: &[&str; 4]| format!("PROBE_NUMBER({name}({}))", sample[..count].join(", "));
                    with_parameters.extend(SAMPLES.iter().map(call));
                }
            } else if body.starts_with('{') {
                let ty = INITIALISERS.iter().find(|row| head.contains(row.0)).expect("its type is listed").1;
                facts.push(format!("PROBE_BYTES({ty}, {head})"));
            } else if body.starts_with('"') {
                facts.push(format!("{{0, {head}, sizeof {head}}}"));
            } else if head != head.to_lowercase() {
                plain.push(head);
            }
        }
        let (numbers, others) =
            self.split_constant(&self.ours, plain.iter().map(|name| format!("PROBE_NUMBER({name})")).collect());
        let pointers = others.iter().map(|fact| fact.replace("NUMBER(", "NUMBER((long)")).chain(with_parameters);
        facts.extend(self.split_constant(&self.ours, pointers.collect()).0);
        facts.extend(numbers.iter().map(|fact| fact.replace("NUMBER(", "NUMBER(sizeof ")));
        facts.extend(numbers);
        facts
    }

    /// Types, members and enumerators, and then the names of the variables.
    fn type_facts(&self) -> (Vec<String>, Vec<String>) {
        let everything = "-g -fno-eliminate-unused-debug-types -fno-eliminate-unused-debug-symbols";
        self.scratch.run(&format!("gcc -w -c {everything} {} all.c", self.ours)).success();
        let entries = read_entries(&self.scratch.run("readelf --wide --debug-dump=info all.o").success());
        let (mut facts, mut variables) = (Vec::new(), Vec::new());
        for entry in entries.values().filter(|entry| !entry.name.is_empty() && !entry.name.starts_with("__")) {
            let ty = match &*entry.tag {
                "typedef" => entry.name.clone(),
                "structure_type" => format!("struct {}", entry.name),
                "union_type" => format!("union {}", entry.name),
                "enumerator" => {
                    facts.push(format!("PROBE_NUMBER({})", entry.name));
                    continue;
                }
                "variable" if entry.is_external => {
                    variables.push(entry.name.clone());
                    facts.push(format!("PROBE_SHAPE({})", entry.name));
                    continue;
                }
                _ => continue,
            };
            facts.extend([format!("PROBE_SHAPE(*({ty} *)0)"), format!("PROBE_NUMBER(_Alignof({ty}))")]);
            member_facts(&entries, entry, &ty, "", &mut facts);
        }
        // Incomplete types and flexible arrays have no size.
        (self.split_constant(&self.ours, facts).0, variables)
    }

    fn compare_facts(&mut self, facts: Vec<String>) {
        let (facts, unknown) = self.split_constant("", facts);
        unknown.iter().for_each(|fact| self.complain(fact, "glibc has no such constant"));
        let mut lines = vec!["struct probe_fact probe_facts[] = {".to_owned()];
        lines.extend(facts.iter().map(|fact| format!("{fact},")));
        lines.push(
            r#"}; int main(void) {
            for (struct probe_fact *fact = probe_facts; fact < (&probe_facts)[1]; fact++, puts("")) {
                printf("%.21Lg ", fact->number);
                for (unsigned long i = 0; i < fact->size; i++) printf("%02x", ((unsigned char *)fact->bytes)[i]);
            }}"#
            .to_owned(),
        );
        self.write("facts.c", &lines);
        self.scratch.run("gcc -w facts.c -o theirs").success();
        let (ours, theirs) =
            (self.scratch.run("klc run -O0 -w facts.c").success(), self.scratch.run("./theirs").success());
        assert_eq!([ours.lines().count(), theirs.lines().count()], [facts.len(); 2]);
        for (fact, (ours, theirs)) in facts.iter().zip(ours.lines().zip(theirs.lines())) {
            if ours != theirs {
                self.complain(fact, &format!("{ours}here, {theirs}in glibc"));
            }
        }
    }

    /// Each function's name and prototype.
    fn functions(&self) -> BTreeMap<String, String> {
        self.scratch.run(&format!("gcc -w -fsyntax-only -aux-info functions {} all.c", self.ours)).success();
        let mut functions = BTreeMap::new();
        for line in std::fs::read_to_string(self.scratch.path("functions")).unwrap().lines() {
            let Some((_, prototype)) = line.split_once("*/ extern ") else { continue };
            let end = prototype.match_indices(" (").find(|&(at, _)| !prototype[at + 2..].starts_with('*')).unwrap().0;
            let name = words(&prototype[..end]).last().unwrap();
            let protected = format!("{}({name}){}", &prototype[..end - name.len()], &prototype[end..]);
            if !name.starts_with("__klc_") {
                functions.insert(name.to_owned(), protected.replace("__va_list_tag *", "__builtin_va_list"));
            }
        }
        functions
    }

    /// Compares the symbols that the names link to, and returns the names that glibc does not declare.
    fn compare_symbols(&mut self, names: Vec<String>) -> Vec<String> {
        let address = |name: &String| format!("{{0, (void *)&{name}}}");
        let entry_points: BTreeSet<&str> = klc::driver::LIBRARY.entry_points().collect();
        let (_, unknown) = self.split_constant("", names.iter().map(address).collect());
        let (absent, names): (Vec<String>, Vec<String>) =
            names.into_iter().partition(|name| unknown.contains(&address(name)));
        let table: String = names.iter().map(|name| address(name) + ",\n").collect();
        self.write("symbols.c", &[format!("struct probe_fact probe_facts[] = {{{table}}};")]);
        let [ours, theirs] = ["klc -O0", "gcc"].map(|compiler| {
            self.scratch.run(&format!("{compiler} -w -c symbols.c")).success();
            let listing = self.scratch.run("readelf --wide --relocs symbols.o").success();
            let relocations = listing.lines().filter(|line| line.contains("R_X86_64_64"));
            relocations.map(|line| line.split_whitespace().nth(4).unwrap().to_owned()).collect::<Vec<_>>()
        });
        assert_eq!([ours.len(), theirs.len()], [names.len(); 2]);
        for (name, (ours, theirs)) in names.iter().zip(ours.iter().zip(&theirs)) {
            // With 64-bit offsets, the two names are one function.
            if *ours != *theirs && *ours != theirs.replace("64", "") {
                self.complain(name, &format!("links to {ours} here, and to {theirs} in glibc"));
            } else if !entry_points.contains(&**ours) || !entry_points.contains(&**theirs) {
                self.complain(name, "the library does not define it");
            }
        }
        absent
    }

    /// A second declaration is an error unless its type is compatible.
    fn compare_prototypes(&mut self, prototypes: Vec<String>) {
        for (prototype, is_accepted) in prototypes.iter().zip(self.accepts("", &prototypes)) {
            if !is_accepted {
                self.complain(prototype, "glibc's has another type");
            }
        }
    }

    fn finish(self) {
        assert!(self.faults.is_empty(), "{} differences:\n{}", self.faults.len(), self.faults.join("\n"));
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// As much of a DWARF entry as listing names takes.
#[derive(Default)]
struct Entry {
    tag: String,
    name: String,
    ty: Option<u64>,
    children: Vec<u64>,
    is_bit_field: bool,
    is_external: bool,
}

/// The entries of readelf's listing, by their offsets.
fn read_entries(listing: &str) -> BTreeMap<u64, Entry> {
    let mut entries: BTreeMap<u64, Entry> = BTreeMap::new();
    let mut ancestors: Vec<u64> = Vec::new();
    for line in listing.lines() {
        let parts: Vec<&str> = words(line).collect();
        let last = parts.last().copied().unwrap_or_default();
        if let Some(tag) = last.strip_prefix("DW_TAG_") {
            let offset = u64::from_str_radix(parts[1], 16).unwrap();
            ancestors.truncate(parts[0].parse().unwrap());
            if let Some(parent) = ancestors.last() {
                entries.get_mut(parent).unwrap().children.push(offset);
            }
            ancestors.push(offset);
            entries.insert(offset, Entry { tag: tag.to_owned(), ..Entry::default() });
        } else if let Some(entry) = ancestors.last().and_then(|offset| entries.get_mut(offset)) {
            match parts.get(1).copied().unwrap_or_default() {
                "DW_AT_name" => entry.name = last.to_owned(),
                "DW_AT_type" => {
                    entry.ty = parts.iter().find_map(|part| u64::from_str_radix(part.strip_prefix("0x")?, 16).ok())
                }
                "DW_AT_bit_size" => entry.is_bit_field = true,
                "DW_AT_external" => entry.is_external = true,
                _ => {}
            }
        }
    }
    entries
}

/// The place and shape of each public member of `record`, which `path` leads to within `ty`.
fn member_facts(entries: &BTreeMap<u64, Entry>, record: &Entry, ty: &str, path: &str, facts: &mut Vec<String>) {
    let unnamed_type = |entry: &Entry| {
        let is_unnamed_record =
            |inner: &&Entry| inner.name.is_empty() && ["structure_type", "union_type"].contains(&&*inner.tag);
        entry.ty.map(|offset| &entries[&offset]).filter(is_unnamed_record)
    };
    let record = if record.tag == "typedef" { unnamed_type(record) } else { Some(record) };
    for member in record.iter().flat_map(|record| &record.children).map(|offset| &entries[offset]) {
        if member.name.starts_with("__") {
            continue;
        }
        let place = format!("{path}{}", member.name);
        if member.is_bit_field {
            facts.push(format!("PROBE_BYTES({ty}, {{.{place} = -1}})"));
        } else if !member.name.is_empty() {
            facts.push(format!("PROBE_NUMBER(__builtin_offsetof({ty}, {place}))"));
            facts.push(format!("PROBE_SHAPE((({ty} *)0)->{place})"));
        }
        if let Some(inner) = unnamed_type(member) {
            member_facts(entries, inner, ty, &if member.name.is_empty() { place } else { place + "." }, facts);
        }
    }
}

#[test]
fn constants_types_and_symbols_are_glibcs() {
    let mut probe = Probe::new("#define _GNU_SOURCE 1");
    let (mut facts, variables) = probe.type_facts();
    facts.extend(probe.macro_facts());
    assert!(facts.len() > 3000, "the headers are read");
    probe.compare_facts(facts);
    let functions = probe.functions();
    for name in probe.compare_symbols(functions.keys().cloned().chain(variables).collect()) {
        probe.complain(&name, "glibc does not declare it");
    }
    probe.compare_prototypes(functions.into_values().collect());
    probe.finish();
}

/// Some names mean another function without `_GNU_SOURCE`. Ours declare more than glibc's do then.
#[test]
fn symbols_are_glibcs_without_gnu_source_too() {
    let mut probe = Probe::new("");
    let mut functions = probe.functions();
    for name in probe.compare_symbols(functions.keys().cloned().collect()) {
        functions.remove(&name);
    }
    probe.compare_prototypes(functions.into_values().collect());
    probe.finish();
}
