// Parses a document of records into values of any shape, reads from them, and writes them out again.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

fn main() {
    let mut random = Random(42);
    let mut records = Vec::new();
    for id in 0..5000 {
        let (user, points, stock) = (random.below(100_000), random.below(1000), random.below(2) == 0);
        records.push(format!(
            r#"{{"id": {id}, "name": "user {user}", "note": "say \"hi\"", "score": {points}.25, "stock": {stock}, "tags": ["a", "bc", null], "at": {{"x": {user}, "y": -{}}}}}"#,
            points + 1
        ));
    }
    let document = format!("[{}]", records.join(",\n"));
    let (mut total, mut written) = (0.0, 0);
    for _ in 0..25 {
        let value: serde_json::Value = serde_json::from_str(&document).unwrap();
        for record in value.as_array().unwrap() {
            total += record["score"].as_f64().unwrap();
        }
        written += serde_json::to_string(&value).unwrap().len();
    }
    println!("{total:.2} {written}");
}
