//! Holds back Ctrl-C, SIGTERM and SIGHUP while any model is half written.
//!
//! At all other times they end the process at once. One that has been held back ends it as soon as
//! the last write is over, with the same status.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{fs, io};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::base::error::{Error, Result};

static HANDLERS: OnceLock<io::Result<()>> = OnceLock::new();
/// How many writes are under way. Several models are written at once.
static WRITES: Mutex<usize> = Mutex::new(0);
/// Whether `WRITES` is 0, for the handlers, which cannot take a lock.
static IS_IDLE: AtomicBool = AtomicBool::new(true);
/// The signal that has come, or 0.
static CAUGHT: AtomicUsize = AtomicUsize::new(0);

/// Signals wait while one of these lives.
pub struct HeldSignals(());

impl HeldSignals {
    /// Fails if a signal is waiting already, so that further writes cannot keep it waiting.
    pub fn hold() -> Result<HeldSignals> {
        if let Err(error) = HANDLERS.get_or_init(install_handlers) {
            return Err(Error::Refused(format!("cannot guard the write against signals: {error}")));
        }
        let mut writes = WRITES.lock().unwrap_or_else(PoisonError::into_inner);
        *writes += 1;
        IS_IDLE.store(false, SeqCst);
        drop(writes);

        // A handler that saw no write has noted its signal before, so this cannot miss it.
        let held = HeldSignals(());
        held.stop_if_caught()?;
        Ok(held)
    }

    /// For the points at which a write can be given up.
    pub fn stop_if_caught(&self) -> Result<()> {
        if CAUGHT.load(SeqCst) != 0 {
            return Err(Error::Refused("interrupted by a signal".to_owned()));
        }
        Ok(())
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        let mut writes = WRITES.lock().unwrap_or_else(PoisonError::into_inner);
        *writes -= 1;
        if *writes > 0 {
            return;
        }
        IS_IDLE.store(true, SeqCst);
        let signal = CAUGHT.load(SeqCst);
        if signal != 0 {
            // This returns only for a signal that is unknown or harmless, which these are not.
            let _ = low_level::emulate_default_handler(signal as c_int);
        }
    }
}

fn install_handlers() -> io::Result<()> {
    let ignored = ignored_signals().unwrap_or(0);
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        if ignored & (1 << (signal - 1)) == 0 {
            flag::register_usize(signal, &CAUGHT, signal as usize)?;
            flag::register_conditional_default(signal, &IS_IDLE)?;
        }
    }
    Ok(())
}

/// A bit for each signal that the caller wants ignored, as `nohup` does. Only Linux tells.
fn ignored_signals() -> Option<u128> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
