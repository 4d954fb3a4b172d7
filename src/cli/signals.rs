//! Ctrl-C and SIGTERM: exit at once, unless a command has a result to save first.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::Status;
use crate::control::Control;

static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

pub fn exit_on_signal() -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, Status::Interrupted as i32, EXIT_AT_ONCE.clone())?;
    }
    Ok(())
}

/// From now on a signal only stops the work that is given this control.
pub fn stop_on_signal(control: &Control) -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, control.cancel_flag())?;
    }
    EXIT_AT_ONCE.store(false, Ordering::SeqCst);
    Ok(())
}

pub fn exit_at_once_again() {
    EXIT_AT_ONCE.store(true, Ordering::SeqCst);
}
