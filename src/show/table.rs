//! Text in aligned columns.

/// Columns wider than this stop growing, so that one long cell does not push all the others aside.
const WIDEST_COLUMN: usize = 48;

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
}

enum Row {
    Cells(Vec<String>),
    /// A line that belongs to no column.
    Across(String),
}

impl Table {
    pub fn with_heading(cells: &[&str]) -> Table {
        Table { rows: vec![Row::Cells(cells.iter().map(|&cell| cell.to_owned()).collect())] }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(Row::Cells(cells.into_iter().collect()));
    }

    pub fn across(&mut self, line: String) {
        self.rows.push(Row::Across(line));
    }

    /// Whether there is more than a heading.
    pub fn has_body(&self) -> bool {
        self.rows.len() > 1
    }

    /// Columns are two spaces apart, and one that is empty throughout takes no room.
    pub fn render(&self, indent: &str) -> String {
        let mut widths: Vec<usize> = Vec::new();
        for row in &self.rows {
            let Row::Cells(cells) = row else { continue };
            widths.resize(widths.len().max(cells.len()), 0);
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = cell.chars().count().min(WIDEST_COLUMN).max(*width);
            }
        }
        let mut text = String::new();
        for row in &self.rows {
            let line = match row {
                Row::Across(line) => line.clone(),
                Row::Cells(cells) => {
                    let shown = cells.iter().zip(&widths).filter(|(_, width)| **width > 0);
                    shown.fold(indent.to_owned(), |line, (cell, &width)| line + &format!("{cell:width$}  "))
                }
            };
            text.extend([line.trim_end(), "\n"]);
        }
        text
    }
}

/// Source text, made safe for one line of a terminal or of an assembler's comment.
pub fn one_line(text: &[u8]) -> String {
    const LONGEST: usize = 160;
    let shown = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).replace(char::is_control, " ");
    if text.len() > LONGEST { shown + "..." } else { shown }
}
