//! Standard output and standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::config::ColorMode;
use crate::report::escape;

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io(Path::new("standard output"))(error))
        }
        _ => Ok(()),
    }
}

/// There is nowhere left to report a failure to write here.
pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", escape::line(message));
}

pub fn wants_color(choice: Option<ColorMode>) -> bool {
    match choice {
        Some(ColorMode::Always) => true,
        Some(ColorMode::Never) => false,
        _ => anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
    }
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && (io::stderr().is_terminal() || io::stdout().is_terminal())
}

/// Shows `text`, which is already escaped, and reads a line. `None` at the end of the input.
pub fn ask(text: &str) -> Option<String> {
    let mut screen: Box<dyn Write> =
        if io::stderr().is_terminal() { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    screen.write_all(text.as_bytes()).and_then(|()| screen.flush()).ok()?;
    let mut answer = String::new();
    io::stdin()
        .read_line(&mut answer)
        .ok()
        .filter(|length| *length > 0)
        .map(|_| answer.trim().to_lowercase())
}
