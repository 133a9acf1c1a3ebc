// Regular expressions on log lines: testing each, taking groups from each, finding all in the whole, and replacing.
use regex::Regex;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

fn main() {
    let mut random = Random(42);
    let (verbs, mut lines) = (["GET", "POST", "PUT", "DELETE"], Vec::new());
    for _ in 0..40_000 {
        let (a, b, verb) = (random.below(256), random.below(256), verbs[random.below(4) as usize]);
        let (item, status) = (random.below(100_000), 200 + 100 * random.below(4));
        lines.push(format!(
            "10.0.{a}.{b} user{a}@example.com \"{verb} /shop/items/{item}?page={b}\" {status} served in time"
        ));
    }
    let text = lines.join("\n");
    let failure = Regex::new(r#"(POST|PUT) \S+" 5\d\d"#).unwrap();
    let request = Regex::new(r#"^(\S+) \S+ "(\w+) ([^?"]+)[^"]*" (\d+)"#).unwrap();
    let (mail, number) = (Regex::new(r"[a-z0-9]+@[a-z]+\.(com|org)").unwrap(), Regex::new(r"\d{3,}").unwrap());
    let mut total = 0;
    for _ in 0..5 {
        for line in &lines {
            total += usize::from(failure.is_match(line));
            total += request.captures(line).unwrap()[3].len();
        }
        total += mail.find_iter(&text).count() + number.replace_all(&text, "#").len();
    }
    println!("{total}");
}
