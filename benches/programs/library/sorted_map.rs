// A sorted map: inserting, looking up, finding neighbours, removing and going through in order.
use std::collections::BTreeMap;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

fn main() {
    let mut random = Random(42);
    let mut total = 0;
    for size in [1000, 30_000, 500_000] {
        let mut map = BTreeMap::new();
        for i in 0..500_000 {
            map.insert(random.below(size), i);
        }
        for _ in 0..300_000 {
            total += map.get(&random.below(size)).unwrap_or(&0);
            total += map.range(random.below(size)..).next().map_or(0, |pair| *pair.0);
        }
        for _ in 0..size / 2 {
            map.remove(&random.below(size));
        }
        for (key, value) in &map {
            total += key ^ value;
        }
    }
    println!("{total}");
}
