// Lists: pushing, indexing, filtering, mapping and popping; then many short lists.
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
    for _ in 0..20 {
        let mut numbers = Vec::new();
        for _ in 0..1_000_000 {
            numbers.push(random.below(1000));
        }
        for i in 1..numbers.len() {
            numbers[i] += numbers[i - 1] & 7;
        }
        let mut kept: Vec<i64> = numbers.iter().filter(|&&n| n < 900).map(|n| 3 * n + 1).collect();
        while let Some(n) = kept.pop() {
            total += n;
        }
    }
    for _ in 0..20 {
        let mut buckets: Vec<Vec<i64>> = vec![Vec::new(); 20_000];
        for i in 0..200_000 {
            buckets[random.below(20_000) as usize].push(i);
        }
        for bucket in &buckets {
            total += bucket.len() as i64 * bucket.last().unwrap_or(&0);
        }
    }
    println!("{total}");
}
