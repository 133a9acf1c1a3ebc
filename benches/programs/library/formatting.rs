// Formatting: integers, padded strings, and floats both rounded and shortest.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

fn main() {
    let mut random = Random(42);
    let names = ["ash", "birch", "cedar", "elm"];
    let mut total = 0;
    for id in 0..1_000_000 {
        let (name, flags) = (names[id % 4], random.below(1 << 24));
        let price = (2 * random.below(1_000_000) + 1) as f64 / 1994.0;
        let line = format!("{id:>8} {name:<6} {flags:06x} {price:.2} {price}");
        total += line.len() + line.as_bytes()[line.len() - 1] as usize;
    }
    println!("{total}");
}
