// Allocation: short chains of nodes replace each other at random in a table that stays alive.
struct Node {
    value: i64,
    next: Option<Box<Node>>,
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
    let mut table: Vec<Option<Box<Node>>> = (0..20_000).map(|_| None).collect();
    let mut total = 0;
    for _ in 0..1_000_000 {
        let mut chain = None;
        for value in 0..random.below(20) {
            chain = Some(Box::new(Node { value, next: chain }));
        }
        let mut old = std::mem::replace(&mut table[random.below(20_000) as usize], chain);
        while let Some(node) = old {
            total += node.value;
            old = node.next;
        }
    }
    println!("{total}");
}
