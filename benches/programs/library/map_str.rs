// Maps with string keys: counting, looking up and removing, in a small table and a large one.
use std::collections::HashMap;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

fn main() {
    let mut random = Random(42);
    for size in [1000, 200_000] {
        let keys: Vec<String> = (0..size).map(|_| format!("user-{}", random.below(1 << 30))).collect();
        let mut counts: HashMap<&str, i64> = HashMap::new();
        for _ in 0..1_000_000 {
            *counts.entry(keys[random.below(size) as usize].as_str()).or_insert(0) += 1;
        }
        let mut total = 0;
        for _ in 0..1_000_000 {
            total += counts.get(keys[random.below(size) as usize].as_str()).unwrap_or(&0);
        }
        for i in 0..500_000 {
            let key = keys[random.below(size) as usize].as_str();
            if counts.remove(key).is_none() {
                counts.insert(key, i);
            }
        }
        total += counts.values().sum::<i64>();
        println!("{} {total}", counts.len());
    }
}
