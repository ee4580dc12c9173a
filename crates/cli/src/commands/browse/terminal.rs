//! The terminal, which is given back as it was found after a return, a panic or a signal.

use std::time::Duration;

use anyhow::{Context, Result};
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{self, Event};
use ctx_text::Complaint;
use ratatui::{DefaultTerminal, Frame};

/// The results of a search are looked for this often.
const TICK: Duration = Duration::from_millis(50);

pub(super) struct Screen {
    terminal: DefaultTerminal,
}

fn restore() {
    // A terminal that has hung up needs no restoring.
    let _ = crossterm::execute!(std::io::stdout(), crossterm::cursor::Show);
    let _ = ratatui::try_restore();
}

/// Ends the program at a signal. That is left to a thread of its own, because the main one may be
/// reading a long session, and never returns from waiting for a key once the terminal is gone.
#[cfg(unix)]
fn restore_at_signals() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    const KILLED_BY_SIGNAL: i32 = 128;
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(number) = signals.forever().next() {
            let _no_more_drawing = std::io::stdout().lock();
            restore();
            std::process::exit(KILLED_BY_SIGNAL + number);
        }
    });
    Ok(())
}

impl Screen {
    pub(super) fn enter() -> Result<Self> {
        #[cfg(unix)]
        restore_at_signals()?;
        let terminal = ratatui::try_init().context(
            Complaint::new("cannot take over the terminal").hint("use `ctx status` instead"),
        )?;
        // ratatui would give the terminal back at any panic, even at one that is contained.
        crate::logging::log_panics();
        Ok(Self { terminal })
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Result<()> {
        self.terminal.draw(draw)?;
        Ok(())
    }

    /// `None` if nothing has happened for a moment.
    pub(super) fn next_event(&self) -> Result<Option<Event>> {
        Ok(event::poll(TICK)?.then(event::read).transpose()?)
    }

    /// Asks the terminal to put `text` on the clipboard, which also works over SSH.
    pub(super) fn copy(&mut self, text: &str) -> Result<()> {
        Ok(crossterm::execute!(
            self.terminal.backend_mut(),
            CopyToClipboard::to_clipboard_from(text)
        )?)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}
