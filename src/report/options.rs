//! How the user wants a report to look, whatever its format.

#[derive(Clone, Copy)]
pub struct OutputOptions {
    pub color: bool,
    /// Whether values under keys that look secret are shown.
    pub show_secrets: bool,
}
