//! Splits bytes into lines of text, for any supported encoding and line ending, in constant memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

const MAX_LINE_BYTES: usize = 1 << 20;
const BUFFER_BYTES: usize = 64 << 10;
/// Next line, line separator and paragraph separator.
const UNICODE_LINE_ENDS: [&[u8]; 3] =
    ["\u{85}".as_bytes(), "\u{2028}".as_bytes(), "\u{2029}".as_bytes()];

pub(super) struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    knows_encoding: bool,
    /// The number of carriage returns just before the next byte. If a line feed follows, they all
    /// belong to one line ending.
    carriage_returns: u64,
    ended: bool,
    /// The number of the last line read.
    pub(super) number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(source: impl Read + 'a) -> Self {
        let reader = BufReader::with_capacity(0, Box::new(source) as Box<dyn Read>);
        Self { reader, knows_encoding: false, carriage_returns: 0, ended: false, number: 0 }
    }

    /// Detects UTF-16 by its byte order mark, or by a zero byte in the first character.
    fn detect_encoding(&mut self) -> io::Result<()> {
        self.knows_encoding = true;
        let mut source = std::mem::replace(self.reader.get_mut(), Box::new(io::empty()));
        let mut head = Vec::new();
        source.by_ref().take(2).read_to_end(&mut head)?;
        self.ended = head.is_empty();
        let encoding = match head[..] {
            [0xff, 0xfe] | [1..0x80, 0] => Some(UTF_16LE),
            [0xfe, 0xff] | [0, 1..0x80] => Some(UTF_16BE),
            _ => None,
        };
        let whole = Cursor::new(head).chain(source);
        let decoded: Box<dyn Read> = match encoding {
            Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(whole)),
            None => Box::new(whole),
        };
        self.reader = BufReader::with_capacity(BUFFER_BYTES, decoded);
        Ok(())
    }

    /// Reads the next line into `text`, and returns whether there was one. Unicode spaces and
    /// full-width characters are converted to ASCII. Invisible characters and terminal colours are
    /// removed.
    pub(super) fn read(&mut self, text: &mut String) -> io::Result<bool> {
        if !self.knows_encoding {
            self.detect_encoding()?;
        }
        let mut bytes = std::mem::take(text).into_bytes();
        bytes.clear();
        if !self.read_bytes(&mut bytes)? {
            return Ok(false);
        }
        #[allow(clippy::needless_bitwise_bool, reason = "without branches, the loop vectorizes")]
        let is_printable_ascii = bytes.iter().fold(true, |is_printable_ascii, &byte| {
            is_printable_ascii & ((b' '..0x7f).contains(&byte) | (byte == b'\t'))
        });
        *text = String::from_utf8(bytes)
            .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
        if !is_printable_ascii {
            if text.contains('\0') {
                return Err(io::Error::other("this is not text; save it as UTF-8"));
            }
            if text.contains("\x1b[") {
                *text = anstream::adapter::strip_str(text).to_string();
            }
            let visible = text.chars().filter(|c| {
                !matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{1a}')
            });
            *text = visible.map(to_ascii).collect();
        }
        Ok(true)
    }

    /// Whether any text has been received that is not yet read.
    pub(super) fn has_buffered_text(&self) -> bool {
        !self.reader.buffer().trim_ascii_start().is_empty()
    }

    fn read_bytes(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        self.number += 1;
        while !self.ended {
            let buffer = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            self.ended = buffer.is_empty();
            if self.carriage_returns > 0 && !self.ended {
                let byte = buffer[0];
                self.reader.consume(usize::from(byte == b'\r' || byte == b'\n'));
                match (byte, self.carriage_returns) {
                    (b'\r', _) => self.carriage_returns += 1,
                    (b'\n', _) | (_, 1) => self.carriage_returns = 0,
                    // Without a line feed, each return after the first ends an empty line.
                    _ => {
                        self.carriage_returns -= 1;
                        return Ok(true);
                    }
                }
                continue;
            }
            let stop =
                buffer.iter().position(|&byte| !(b'\x0e'..0x80).contains(&byte) && byte != b'\t');
            let taken = stop.map_or(buffer.len(), |stop| stop + 1);
            line.extend_from_slice(&buffer[..taken]);
            self.reader.consume(taken);
            if line.len() > MAX_LINE_BYTES {
                return Err(io::Error::other(
                    "the line is longer than 1 MiB; break it up, or check that this is the right file",
                ));
            }
            let end = match line.last() {
                Some(b'\n' | b'\r') => Some(1),
                _ => UNICODE_LINE_ENDS.iter().find(|end| line.ends_with(end)).map(|end| end.len()),
            };
            if let Some(end) = end {
                self.carriage_returns = u64::from(line.last() == Some(&b'\r'));
                line.truncate(line.len() - end);
                return Ok(true);
            }
        }
        self.number -= u64::from(line.is_empty());
        Ok(!line.is_empty())
    }
}

/// Converts a Unicode space or a full-width character to ASCII.
fn to_ascii(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        _ if character != '\t' && character.is_whitespace() => ' ',
        _ => character,
    }
}
