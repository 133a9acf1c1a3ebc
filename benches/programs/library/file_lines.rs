// Writes a file of log lines, and then streams through it several times, a line at a time.
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

fn main() -> std::io::Result<()> {
    let mut random = Random(42);
    let path = format!("/dev/shm/file_lines.{}", std::process::id());
    let (mut file, levels) = (BufWriter::new(File::create(&path)?), ["INFO", "INFO", "WARN", "ERROR"]);
    for i in 0..400_000 {
        let level = levels[random.below(4) as usize];
        writeln!(file, "{i} {level} GET /items/{} took {}", random.below(100_000), random.below(900))?;
    }
    file.flush()?;
    let (mut errors, mut bytes, mut line) = (0, 0, String::new());
    for _ in 0..10 {
        let mut source = BufReader::new(File::open(&path)?);
        while source.read_line(&mut line)? > 0 {
            bytes += line.len() - 1;
            if line.split_once(' ').unwrap().1.starts_with("ERROR") {
                errors += 1;
            }
            line.clear();
        }
    }
    std::fs::remove_file(path)?;
    println!("{errors} {bytes}");
    Ok(())
}
