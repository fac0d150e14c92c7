//! How the user wants a report to look, whatever its format.

#[derive(Clone, Copy)]
pub struct OutputOptions {
    pub color: bool,
    /// Whether the gate lets secrets through.
    pub show_secrets: bool,
}
