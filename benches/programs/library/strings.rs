// String building: appending to a buffer, splitting, concatenating, joining and replacing.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

fn main() {
    let mut random = Random(42);
    let words = ["a", "of", "the", "quick", "compiler", "optimisation", "register", "loop"];
    let mut total = 0;
    for _ in 0..40 {
        let mut text = String::new();
        for _ in 0..100_000 {
            text.push_str(words[random.below(8) as usize]);
            text.push(' ');
        }
        let tagged = text.split(' ').map(|word| ["<", word, ">"].concat()).collect::<Vec<_>>().join(", ");
        total += tagged.replace("<the>", "THE").to_uppercase().len();
    }
    println!("{total}");
}
