//! The one place where bytes become text.

use std::io::Read;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The input as UTF-8. A byte-order mark names its encoding, and is dropped. Input without one
/// passes through unchanged.
///
/// ```
/// let text = std::io::read_to_string(arena2048_text::decode(&b"\xff\xfe2\x00"[..]))?;
/// assert_eq!(text, "2");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn decode<R: Read>(input: R) -> impl Read + use<R> {
    decode_assuming(input, None)
}

/// As [`decode`], for input that has this encoding unless a byte-order mark names another.
pub fn decode_assuming<R: Read>(input: R, encoding: Option<&'static Encoding>) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).strip_bom(true).build(input)
}

/// `text` without the white space and the byte-order marks around it. It is for a line that was
/// typed, pasted or piped, which has not passed through [`decode`].
pub fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
}
