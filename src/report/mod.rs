//! Turns results into text. Nothing here prints, and all users' text goes through `escape`.

pub mod catalogue;
pub mod check;
pub mod comparison;
pub mod escape;
pub mod explanation;
pub mod from_app;
pub mod migration;
pub mod notices;
mod patch;
pub mod render;
mod value;

use anstyle::{AnsiColor, Style};

/// Text for a terminal, built a line at a time.
pub struct Page {
    pub text: String,
    color: bool,
}

#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Heading,
    Faint,
    Good,
    Caution,
    Bad,
}

impl Page {
    pub fn new(color: bool) -> Page {
        Page { text: String::new(), color }
    }

    pub fn line(&mut self, indent: usize, tone: Tone, text: &str) {
        let style = match tone {
            _ if !self.color => Style::new(),
            Tone::Plain => Style::new(),
            Tone::Heading => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Caution => AnsiColor::Yellow.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
        };
        self.text += &format!("{:indent$}{style}{}{style:#}\n", "", escape::line(text));
    }

    /// Text whose own line breaks are meant.
    pub fn prose(&mut self, indent: usize, tone: Tone, text: &str) {
        text.lines()
            .for_each(|line| self.line(if line.is_empty() { 0 } else { indent }, tone, line));
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.line(0, Tone::Heading, text);
    }

    /// Columns that line up. The first row is the heading.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        let width = |column: usize| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.chars().count())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
        for (number, row) in rows.iter().enumerate() {
            let cells: Vec<String> =
                row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            self.line(
                0,
                if number == 0 { Tone::Heading } else { Tone::Plain },
                cells.join("  ").trim_end(),
            );
        }
    }
}
