// Writes a million lines to standard output.
use std::io::{self, BufWriter, Write};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

fn main() -> io::Result<()> {
    let mut random = Random(42);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for id in 0..1_000_000 {
        writeln!(out, "{id} item {}", random.below(1_000_000_000))?;
    }
    out.flush()
}
