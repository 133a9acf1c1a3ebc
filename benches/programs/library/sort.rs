// Stable sorting: of integers, of records by a comparison with many ties, and of strings.
struct Record {
    score: i64,
    id: i64,
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

fn main() {
    let mut random = Random(42);
    let mut numbers: Vec<i64> = (0..2_000_000).map(|_| random.below(1 << 30)).collect();
    numbers.sort();
    let mut records: Vec<Record> = (0..1_000_000).map(|id| Record { score: random.below(100_000), id }).collect();
    records.sort_by(|a, b| b.score.cmp(&a.score));
    let mut words: Vec<String> = (0..300_000).map(|_| format!("{:x}", random.below(1 << 30))).collect();
    words.sort();
    println!("{} {} {}", numbers[1_000_000], records[500_000].id, words[150_000]);
}
