// Reads the million lines that write_lines prints, and sums their last fields.
use std::io::{self, BufRead};

fn main() -> io::Result<()> {
    let (mut lines, mut total) = (0, 0);
    let (mut input, mut line) = (io::stdin().lock(), String::new());
    while input.read_line(&mut line)? > 0 {
        lines += 1;
        total += line.split_whitespace().nth(2).unwrap().parse::<i64>().unwrap();
        line.clear();
    }
    println!("{lines} {total}");
    Ok(())
}
