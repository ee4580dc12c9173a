//! Keeps a fault that one file brings out from ending the whole program.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// A panic that was stopped.
#[derive(Debug, thiserror::Error)]
#[error(
    "a fault in ctx stopped the work ({0}). Please report it, with the place that CTX_LOG=debug shows"
)]
pub struct Panic(String);

/// Runs `work`, and turns its panic into an error. What it was changing may be left half done, so
/// the caller must not rely on that afterwards.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        // Only a fixed message is shown. A formatted one may quote a private chat or half a secret.
        let message = payload.downcast_ref::<&str>().copied();
        Panic(message.unwrap_or("a panic").to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::contain;

    #[test]
    fn a_panic_becomes_an_error_that_quotes_no_input() {
        assert_eq!(contain(|| 7).unwrap(), 7);
        let fixed = contain(|| panic!("a cog slipped")).unwrap_err();
        assert!(fixed.to_string().contains("a cog slipped"));
        let input = String::from("the vault's code");
        let formatted = contain(|| panic!("cannot cut {input}")).unwrap_err();
        assert!(!formatted.to_string().contains("vault"));
    }
}
