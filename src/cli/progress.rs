//! The bar that counts the models of a run. It is drawn only on a terminal.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console;
use crate::app::{Notice, Observer};
use crate::report::notices;

pub struct ModelProgress {
    bar: ProgressBar,
}

impl ModelProgress {
    pub fn new() -> ModelProgress {
        let bar = ProgressBar::hidden();
        if let Ok(style) = ProgressStyle::with_template("{bar:30} {pos}/{len} models") {
            bar.set_style(style);
        }
        ModelProgress { bar }
    }

    /// Takes the bar off the screen while `work` uses it.
    pub fn suspend<T>(&self, work: impl FnOnce() -> T) -> T {
        self.bar.suspend(work)
    }
}

impl Observer for ModelProgress {
    fn notice(&self, notice: &Notice) {
        self.suspend(|| console::tell(&notices::line(notice)));
    }

    fn begin(&self, models: usize) {
        if models > 1 {
            self.bar.set_length(models as u64);
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    fn model_done(&self) {
        self.bar.inc(1);
    }

    fn end(&self) {
        self.bar.finish_and_clear();
    }
}
