//! Keeping a secret off the terminal while it is typed.

pub use platform::Hidden;

pub const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J\x1b[3J";

#[cfg(unix)]
mod platform {
    use rustix::termios::{LocalModes, OptionalActions, Termios, tcgetattr, tcsetattr};

    /// While it lives, a terminal echoes only line breaks. On a pipe it does nothing.
    pub struct Hidden(Option<Termios>);

    impl Hidden {
        pub fn new() -> Hidden {
            let before = tcgetattr(std::io::stdin()).ok();
            if let Some(mut modes) = before.clone() {
                modes.local_modes = modes
                    .local_modes
                    .difference(LocalModes::ECHO)
                    .union(LocalModes::ECHONL);
                let _ = tcsetattr(std::io::stdin(), OptionalActions::Now, &modes);
            }
            Hidden(before)
        }
    }

    impl Drop for Hidden {
        fn drop(&mut self) {
            if let Some(before) = &self.0 {
                let _ = tcsetattr(std::io::stdin(), OptionalActions::Now, before);
            }
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io::{IsTerminal, Write};

    /// While it lives, what is typed may show; it is cleared away afterwards.
    pub struct Hidden;

    impl Hidden {
        pub fn new() -> Hidden {
            Hidden
        }
    }

    impl Drop for Hidden {
        fn drop(&mut self) {
            if std::io::stdout().is_terminal() {
                let _ = std::io::stdout().write_all(super::CLEAR_SCREEN.as_bytes());
            }
        }
    }
}
