//! Time and memory for each phase.

use std::fmt;
use std::time::{Duration, Instant};

use crate::host::peak_kilobytes;

#[derive(Debug)]
pub struct Timings {
    /// When the current phase began; `None` if nobody asked for timings.
    since: Option<Instant>,
    rows: Vec<Row>,
}

#[derive(Debug)]
struct Row {
    name: String,
    time: Duration,
    /// The most memory that the process has had so far; `None` for a part of the phase above.
    peak_kilobytes: Option<i64>,
}

impl Timings {
    pub fn new(is_wanted: bool) -> Timings {
        Timings { since: is_wanted.then(Instant::now), rows: Vec::new() }
    }

    /// Ends the current phase, which had this name, and begins the next.
    pub fn end_phase(&mut self, name: &str) {
        if let Some(since) = &mut self.since {
            let time = std::mem::replace(since, Instant::now()).elapsed();
            self.rows.push(Row { name: name.into(), time, peak_kilobytes: Some(peak_kilobytes()) });
        }
    }

    /// Adds a part of the phase that has just ended, with its time summed over all threads.
    pub fn add_part(&mut self, name: &str, time: Duration) {
        self.rows.push(Row { name: format!("  {name}"), time, peak_kilobytes: None });
    }

    /// Stops timing, and gives the table if it was wanted.
    pub fn take_table(&mut self) -> Option<String> {
        self.since.take().map(|_| self.to_string())
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        writeln!(f, "{:<32} {:>10} {:>16}", "phase", "time (ms)", "peak memory (MB)")?;
        for Row { name, time, peak_kilobytes } in &self.rows {
            let memory = peak_kilobytes.map_or(String::new(), |peak| format!(" {:>16.1}", peak as f64 / 1024.0));
            writeln!(f, "{name:<32} {:>10.3}{memory}", milliseconds(*time))?;
        }
        let total = self.rows.iter().filter(|row| row.peak_kilobytes.is_some()).map(|row| row.time).sum();
        writeln!(f, "{:<32} {:>10.3}", "total", milliseconds(total))
    }
}
