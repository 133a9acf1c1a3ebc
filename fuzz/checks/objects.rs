//! Object files into the linker.

use klc::driver::{Input, InputKind};
use klc_elf::{
    Binding, Definition, Inputs, LinkOptions, Object, Relocation, RelocationKind, Section, SectionKind, Strip, Symbol,
    Target,
};
use klc_generators::Choices;
use object::read::elf::{ElfFile64, ProgramHeader};
use object::{Endianness, Object as _, elf};

use super::{build, level};

/// Any bytes as an object or an archive give a program or an error.
pub fn links_or_explains(bytes: &[u8]) {
    let kind = if bytes.starts_with(b"!<") { InputKind::Archive } else { InputKind::Object };
    _ = build(level(false), |build| build.executable(vec![Input { name: "input".into(), kind, bytes: bytes.into() }]));
}

/// A section that starts with its own number, followed by the addresses of other sections.
struct Node {
    kind: SectionKind,
    align: u32,
    targets: Vec<usize>,
    padding: u64,
}

fn name(node: usize) -> String {
    if node == 0 { "_start".to_owned() } else { format!("s{node}") }
}

/// One of the objects among which the nodes are dealt out. Its symbols are numbered as the nodes are.
fn object(nodes: &[Node], is_own: impl Fn(usize) -> bool) -> Object<'static> {
    let mut object = Object::default();
    for (number, Node { kind, align, targets, padding }) in nodes.iter().enumerate() {
        let mut definition = Definition::Undefined;
        if is_own(number) {
            let size = 8 + 8 * targets.len() as u64 + padding;
            let relocations = (1..).zip(targets).map(|(field, &target)| Relocation {
                offset: 8 * field,
                kind: RelocationKind::Absolute64,
                target: Target::Symbol(target.into()),
                addend: 0,
            });
            let section = match kind {
                SectionKind::Zeroed => Section::zeroed(*align, size),
                _ => Section {
                    size,
                    relocations: relocations.collect(),
                    ..Section::new(*kind, *align, number.to_le_bytes().to_vec())
                },
            };
            definition = Definition::InSection { section: object.sections.push(section), offset: 0, size };
        }
        object.symbols.push(Symbol::new(name(number), Binding::Global, definition));
    }
    object
}

/// Generated objects, written and read back, link to a file that the kernel would load with every address right.
pub fn link_to_a_sound_file(bytes: &[u8]) {
    use SectionKind::*;
    let mut choices = Choices::from_bytes(bytes);
    let (count, objects) = (choices.between(1, 20), choices.between(1, 3));
    let node = |number| {
        let kind = if number == 0 { Text } else { choices.pick(&[Text, ReadOnly, Data, Zeroed]) };
        let targets = (0..if kind == Zeroed { 0 } else { choices.below(5) }).map(|_| choices.below(count)).collect();
        Node { kind, align: 1 << choices.below(14), targets, padding: choices.pick(&[0, 1, 7, 4090, 70_000]) }
    };
    let nodes: Vec<Node> = (0..count).map(node).collect();
    let files: Vec<_> =
        (0..objects).map(|own| klc_elf::write_object(&object(&nodes, |node| node % objects == own))).collect();
    let objects: Vec<_> = files.iter().map(|file| klc_elf::read_object("input", file).unwrap()).collect();
    let options = LinkOptions {
        strip: if choices.percent(30) { Strip::Sections } else { Strip::Nothing },
        ..LinkOptions::default()
    };
    let linked =
        klc_elf::link(Inputs { objects: &objects, archives: &[], shared: &[], library: None }, &options).unwrap();

    let image = Image::new(&linked.bytes);
    let mut addresses = vec![None; count];
    let mut pending = vec![(0, image.entry)];
    while let Some((number, address)) = pending.pop() {
        if let Some(known) = addresses[number].replace(address) {
            assert_eq!(known, address);
            continue;
        }
        let node = &nodes[number];
        let (word, flags) = image.load(address);
        assert_eq!((word, address % u64::from(node.align)), (if node.kind == Zeroed { 0 } else { number as u64 }, 0));
        assert_eq!(flags.contains(elf::PF_W), matches!(node.kind, Data | Zeroed));
        assert!(node.kind != Text || flags.contains(elf::PF_X));
        image.load(address + 8 * node.targets.len() as u64 + node.padding);
        pending.extend((1..).zip(&node.targets).map(|(field, &target)| (target, image.load(address + 8 * field).0)));
    }
}

/// An executable as it would lie in memory.
struct Image {
    entry: u64,
    /// The address, flags and contents of each segment.
    segments: Vec<(u64, elf::ProgramFlags, Vec<u8>)>,
}

impl Image {
    fn new(bytes: &[u8]) -> Image {
        const PAGE: u64 = 4096;
        let file = ElfFile64::<Endianness>::parse(bytes).unwrap();
        let (endian, mut segments, mut free) = (file.endian(), Vec::new(), 0);
        for header in file.elf_program_headers().iter().filter(|header| header.p_type(endian) == elf::PT_LOAD) {
            let (address, flags) = (header.p_vaddr(endian), header.p_flags(endian));
            assert!(address >= free && address % PAGE == header.p_offset(endian) % PAGE);
            assert!(!flags.contains(elf::PF_W | elf::PF_X));
            let mut contents = header.data(endian, bytes).unwrap().to_vec();
            contents.resize(header.p_memsz(endian) as usize, 0);
            free = (address + header.p_memsz(endian)).next_multiple_of(PAGE);
            segments.push((address, flags, contents));
        }
        Image { entry: file.entry(), segments }
    }

    /// The eight bytes at `address`, which must be mapped, and the flags of their segment.
    fn load(&self, address: u64) -> (u64, elf::ProgramFlags) {
        let (start, flags, contents) = self.segments.iter().rfind(|segment| segment.0 <= address).unwrap();
        (u64::from_le_bytes(*contents[(address - start) as usize..].first_chunk().unwrap()), *flags)
    }
}
