//! Prints a Markdown table, a row at a time.

#[derive(Clone, Copy)]
pub enum Cell {
    Seconds(f64),
    Ratio(f64),
    Count(f64),
    /// Left out, or failed.
    Empty,
}

impl Cell {
    pub fn seconds(seconds: Option<f64>) -> Cell {
        seconds.map_or(Cell::Empty, Cell::Seconds)
    }

    /// `figure` of one thing over `figure` of another.
    pub fn ratio<T>(ours: Option<T>, theirs: Option<T>, figure: impl Fn(T) -> f64) -> Cell {
        ours.zip(theirs).map_or(Cell::Empty, |(ours, theirs)| Cell::Ratio(figure(ours) / figure(theirs)))
    }

    fn text(self) -> String {
        match self {
            Cell::Seconds(seconds) => format!("{:.*} ms", usize::from(seconds < 0.1), seconds * 1e3),
            Cell::Ratio(ratio) if ratio < 0.1 => format!("1/{:.0}", 1.0 / ratio),
            Cell::Ratio(ratio) => format!("{ratio:.2}"),
            Cell::Count(count) => format!("{count:.0}"),
            Cell::Empty => "-".into(),
        }
    }
}

pub struct Table {
    title: String,
    headings: Vec<String>,
    /// Those that the summary covers.
    rows: Vec<Vec<Cell>>,
    outlier: Option<&'static str>,
    has_started: bool,
}

impl Table {
    pub fn new(title: &str, headings: impl IntoIterator<Item = impl ToString>) -> Table {
        let headings = headings.into_iter().map(|heading| heading.to_string()).collect();
        Table { title: title.into(), headings, rows: Vec::new(), outlier: None, has_started: false }
    }

    /// The row of this name is shown, but left out of the summary.
    pub fn with_outlier(self, name: &'static str) -> Table {
        Table { outlier: Some(name), ..self }
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = Cell>) {
        if !std::mem::replace(&mut self.has_started, true) {
            println!("\n{}\n", self.title);
            self.line("", self.headings.iter().cloned());
            self.line("---", self.headings.iter().map(|_| "--:".into()));
        }
        let cells: Vec<Cell> = cells.into_iter().collect();
        self.line(name, cells.iter().map(|cell| cell.text()));
        if self.outlier != Some(name) {
            self.rows.push(cells);
        }
    }

    /// Ends with the geometric mean and the worst of each column of ratios.
    pub fn summarise(self) {
        if self.rows.len() > 1 {
            self.summary("geometric mean", |all| (all.iter().map(|it| it.ln()).sum::<f64>() / all.len() as f64).exp());
            self.summary("worst", |all| all.iter().copied().fold(0.0, f64::max));
        }
    }

    fn summary(&self, name: &str, combine: impl Fn(&[f64]) -> f64) {
        let cell = |column: usize| {
            let ratio = |row: &Vec<Cell>| if let Cell::Ratio(ratio) = row[column] { Some(ratio) } else { None };
            let ratios: Vec<f64> = self.rows.iter().filter_map(ratio).collect();
            if ratios.is_empty() { String::new() } else { Cell::Ratio(combine(&ratios)).text() }
        };
        self.line(name, (0..self.headings.len()).map(cell));
    }

    fn line(&self, name: &str, cells: impl Iterator<Item = String>) {
        let padded = cells.zip(&self.headings).map(|(text, heading)| format!(" {text:>0$} |", heading.len().max(8)));
        println!("| {name:<18} |{}", padded.collect::<String>());
    }
}
