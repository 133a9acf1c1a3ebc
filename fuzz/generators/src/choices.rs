//! The decisions from which a generator builds a program.

/// A record of choices. It is a tree, with a node for each part of the program, so that one part can be cut out or
/// changed while all the others come out as they did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tape {
    pub(crate) values: Vec<u64>,
    pub(crate) parts: Vec<Tape>,
}

/// Where a choice comes from when the tape has none.
enum Supply<'a> {
    Random(fastrand::Rng),
    /// They give zeros once they run out.
    Bytes(&'a [u8]),
}

/// A node of the tape, and how much of it has been used.
#[derive(Default)]
struct Cursor {
    tape: Tape,
    values: usize,
    parts: usize,
}

impl Cursor {
    fn used_tape(mut self) -> Tape {
        self.tape.values.truncate(self.values);
        self.tape.parts.truncate(self.parts);
        self.tape
    }
}

pub struct Choices<'a> {
    supply: Supply<'a>,
    cursor: Cursor,
    outer: Vec<Cursor>,
}

impl<'a> Choices<'a> {
    pub fn from_seed(seed: u64) -> Choices<'a> {
        Choices { supply: Supply::Random(fastrand::Rng::with_seed(seed)), ..Choices::from_bytes(&[]) }
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Choices<'a> {
        Choices { supply: Supply::Bytes(bytes), cursor: Cursor::default(), outer: Vec::new() }
    }

    pub fn replay(tape: Tape) -> Choices<'a> {
        Choices { cursor: Cursor { tape, ..Cursor::default() }, ..Choices::from_bytes(&[]) }
    }

    /// The choices that were made.
    pub fn into_tape(self) -> Tape {
        self.cursor.used_tape()
    }

    fn up_to(&mut self, most: u64) -> u64 {
        let limit = |value: u64| most.checked_add(1).map_or(value, |count| value % count);
        let Cursor { tape, values: next, .. } = &mut self.cursor;
        if *next == tape.values.len() {
            tape.values.push(limit(match &mut self.supply {
                Supply::Random(random) => random.u64(..),
                Supply::Bytes(bytes) => {
                    let length = (u64::BITS - most.leading_zeros()).div_ceil(8);
                    (0..length)
                        .fold(0, |value, _| value << 8 | u64::from(bytes.split_off_first().copied().unwrap_or(0)))
                }
            }));
        }
        *next += 1;
        limit(tape.values[*next - 1])
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.up_to(count as u64 - 1) as usize
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) >= 100 - chance
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// One of `items`, each as likely as its weight says.
    pub(crate) fn weighted<T: Clone>(&mut self, items: &[(usize, T)]) -> T {
        let mut rest = self.below(items.iter().map(|(weight, _)| weight).sum());
        let chosen = items.iter().find(|(weight, _)| rest.checked_sub(*weight).map(|less| rest = less).is_none());
        chosen.expect("the choice is below the total weight").1.clone()
    }

    /// A number by which [`Self::pick_by_key`] knows an item.
    pub(crate) fn key(&mut self) -> u64 {
        self.up_to(0xffff)
    }

    /// Like [`Self::pick`], but the choice stays the same when other items are shrunk away (rendezvous hashing).
    pub(crate) fn pick_by_key<T>(&mut self, items: impl Iterator<Item = T>, key: impl Fn(&T) -> u64) -> Option<T> {
        let salt = self.up_to(0xff);
        items.max_by_key(|item| fastrand::Rng::with_seed(key(item) << 8 | salt).u64(..))
    }

    /// The bits of an integer of this width, signed. Most are small or near a power of two, where the bugs are.
    pub fn integer(&mut self, bits: u32) -> i64 {
        let value = match self.below(8) {
            0..3 => self.below(10) as i64,
            3 => self.below(256) as i64 - 128,
            4 => (1_i64 << self.below(bits as usize)).wrapping_add(self.pick(&[0, -1, 1])),
            5 => (-1_i64 << self.below(bits as usize)).wrapping_add(self.pick(&[0, -1, 1])),
            6 => self.pick(&[0, i64::MIN >> (64 - bits)]).wrapping_add(self.pick(&[-1, 0, 1, -2])),
            _ => self.up_to(u64::MAX >> (64 - bits)).cast_signed(),
        };
        value << (64 - bits) >> (64 - bits)
    }

    /// A finite number, often one at the edge of some integer type.
    pub(crate) fn float(&mut self) -> f64 {
        match self.below(6) {
            0..3 => self.below(64) as f64 / self.pick(&[1.0, 4.0, -2.0, 10.0]),
            3 => self.integer(64) as f64,
            4 => {
                self.pick(&[0.0, -0.0, 1.0, -1.0, 0.5, 2147483648.0, 4294967295.5, 1.8446744073709552e19, 1e30, 1e-30])
            }
            _ => self.integer(32) as f64 / 1000.0,
        }
    }
}

/// A generator's state, which makes its choices part by part.
pub(crate) trait Chooser<'a>: Sized {
    fn choices(&mut self) -> &mut Choices<'a>;

    /// Builds one part of the program, which shrinking can treat as a whole.
    fn part<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let Choices { cursor, outer, .. } = self.choices();
        if cursor.parts == cursor.tape.parts.len() {
            cursor.tape.parts.push(Tape::default());
        }
        let tape = std::mem::take(&mut cursor.tape.parts[cursor.parts]);
        outer.push(std::mem::replace(cursor, Cursor { tape, ..Cursor::default() }));
        let built = build(self);
        let Choices { cursor, outer, .. } = self.choices();
        let inner = std::mem::replace(cursor, outer.pop().expect("parts nest"));
        cursor.tape.parts[cursor.parts] = inner.used_tape();
        cursor.parts += 1;
        built
    }

    /// Up to `most` parts, any of which shrinking can leave out.
    fn parts<T>(&mut self, most: usize, mut build: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut optional = |chooser: &mut Self| chooser.choices().percent(80).then(|| build(chooser));
        self.part(|chooser| (0..most).filter_map(|_| chooser.part(&mut optional)).collect())
    }
}
