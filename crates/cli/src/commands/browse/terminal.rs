//! The terminal, which is given back as it was found after a return, a panic or a signal.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{self, Event};
use ratatui::{DefaultTerminal, Frame};
use signal_hook::consts;

/// Signals and the results of a search are looked for this often.
const TICK: Duration = Duration::from_millis(50);

#[cfg(unix)]
const SIGNALS: [i32; 4] = [
    consts::SIGINT,
    consts::SIGTERM,
    consts::SIGHUP,
    consts::SIGQUIT,
];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [consts::SIGINT, consts::SIGTERM];

pub struct Screen {
    terminal: DefaultTerminal,
    /// The number of the signal that has come, or 0.
    signal: Arc<AtomicUsize>,
}

impl Screen {
    pub fn enter() -> Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        for number in SIGNALS {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        // ratatui also installs a panic hook that restores the terminal.
        let terminal = ratatui::try_init()
            .context("cannot take over the terminal; use `ctx status` instead")?;
        Ok(Self { terminal, signal })
    }

    pub fn signal(&self) -> Option<u8> {
        let number = u8::try_from(self.signal.load(Ordering::Relaxed)).ok();
        number.filter(|number| *number != 0)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Result<()> {
        self.terminal.draw(draw)?;
        Ok(())
    }

    /// `None` if nothing has happened for a moment.
    pub fn next_event(&self) -> Result<Option<Event>> {
        Ok(event::poll(TICK)?.then(event::read).transpose()?)
    }

    /// Asks the terminal to put `text` on the clipboard, which also works over SSH.
    pub fn copy(&mut self, text: &str) -> Result<()> {
        Ok(crossterm::execute!(
            self.terminal.backend_mut(),
            CopyToClipboard::to_clipboard_from(text)
        )?)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A terminal that has hung up needs no restoring.
        let _ = self.terminal.show_cursor();
        let _ = ratatui::try_restore();
    }
}
