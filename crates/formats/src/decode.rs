//! The one place where bytes become text.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The input as UTF-8. A byte-order mark names its encoding, and is dropped. Input without one
/// passes through unchanged.
///
/// ```
/// let text = std::io::read_to_string(arena2048_formats::decode(&b"\xff\xfe2\x00"[..]))?;
/// assert_eq!(text, "2");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn decode<R: Read>(input: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().bom_override(true).strip_bom(true).build(input)
}

/// The same for one line of a conversation, in which [`decode`] would wait for more input.
pub fn decode_line(line: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(line).0
}
