//! Text for a terminal, built a line at a time.

use anstyle::{AnsiColor, Style};

use super::{OutputOptions, escape};

pub struct Page {
    text: String,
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

impl Tone {
    fn style(self) -> Style {
        match self {
            Tone::Plain => Style::new(),
            Tone::Heading => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Caution => AnsiColor::Yellow.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
        }
    }
}

impl Page {
    pub fn new(options: OutputOptions) -> Page {
        Page { text: String::new(), color: options.color }
    }

    /// Exactly one line: a line break in `text` is spelled out.
    pub fn line(&mut self, indent: usize, tone: Tone, text: &str) {
        let style = if self.color { tone.style() } else { Style::new() };
        self.text += &format!("{:indent$}{style}{}{style:#}\n", "", escape::line(text));
    }

    /// Text whose own line breaks are meant.
    pub fn prose(&mut self, indent: usize, tone: Tone, text: &str) {
        for line in text.lines() {
            let indent = if line.is_empty() { 0 } else { indent };
            self.line(indent, tone, line);
        }
    }

    /// An empty line, unless the page starts here or has just had one.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.line(0, Tone::Heading, text);
    }

    /// Columns that line up under their headings.
    pub fn table<const N: usize>(&mut self, headings: [&str; N], rows: &[[String; N]]) {
        let mut widths = headings.map(|heading| heading.chars().count());
        for row in rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.chars().count().max(*width);
            }
        }

        self.line(0, Tone::Heading, &aligned(&headings, &widths));
        for row in rows {
            self.line(0, Tone::Plain, &aligned(row, &widths));
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// The text without empty lines at its end.
    pub fn into_trimmed_text(self) -> String {
        format!("{}\n", self.text.trim_end())
    }
}

fn aligned(cells: &[impl AsRef<str>], widths: &[usize]) -> String {
    let mut line = String::new();
    for (cell, width) in cells.iter().zip(widths) {
        // `format!` panics on a width above 65,535, and a cell may hold a user's text.
        let padding = width - cell.as_ref().chars().count();
        line += cell.as_ref();
        line += &" ".repeat(padding + 2);
    }
    line.trim_end().to_owned()
}
