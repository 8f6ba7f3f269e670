//! Digests of files and values, by which saved work is known to be still good.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::OnceLock;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

/// Bytes as lower-case hexadecimal.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The SHA-256 of all that `reader` gives.
pub fn digest_of(reader: impl Read) -> io::Result<String> {
    let (mut reader, mut digest) = (BufReader::with_capacity(1 << 16, reader), Sha256::new());
    loop {
        let length = reader
            .fill_buf()
            .inspect(|bytes| digest.update(bytes))?
            .len();
        if length == 0 {
            return Ok(hex(&digest.finalize()));
        }
        reader.consume(length);
    }
}

pub fn digest(value: &serde_json::Value) -> String {
    hex(&Sha256::digest(value.to_string()))
}

/// An id that a person can type.
pub fn short_digest(value: &serde_json::Value) -> String {
    digest(value)[..6].into()
}

/// Tells builds of arbitro apart, even two of one version.
pub fn build_identity() -> &'static str {
    static IDENTITY: OnceLock<String> = OnceLock::new();
    IDENTITY.get_or_init(|| {
        let binary = std::env::current_exe().and_then(std::fs::File::open);
        // With no way to tell, nothing that was saved is taken for this build's.
        let digest = binary
            .and_then(digest_of)
            .unwrap_or_else(|_| format!("{:?}", SystemTime::now()));
        format!("{} {digest}", env!("CARGO_PKG_VERSION"))
    })
}
