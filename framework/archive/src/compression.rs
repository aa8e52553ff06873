//! Decompressing a stream, with bounded memory.

use std::io::{self, BufRead, ErrorKind, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::{ReadError, limits};

/// The bytes of a tar or of a compressed file.
pub type Input = Box<dyn BufRead>;

/// A way to compress a whole file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

/// A reader of what a compressed file holds.
///
/// A file may have many frames, as parallel compressors write it, and then zeros, as the tar of
/// macOS pads it. A frame that needs too much memory fails with [`ErrorKind::OutOfMemory`].
pub struct Decompressed {
    compression: Compression,
    /// This is `None` once the file has ended.
    frame: Option<Frame>,
    frames_started: usize,
}

/// The decoder of the current frame, which owns the input.
enum Frame {
    Gzip(Box<GzDecoder<Input>>),
    Bzip2(BzDecoder<Input>),
    Xz(Box<XzReader<Input>>),
    Zstd(Box<StreamingDecoder<Input, FrameDecoder>>),
    /// The input is before its first frame, or after one that holds no data.
    Empty(Input),
}

impl Decompressed {
    pub fn new(compression: Compression, input: Input) -> Self {
        Self { compression, frame: Some(Frame::Empty(input)), frames_started: 0 }
    }
}

impl Read for Decompressed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut frame) = self.frame.take() {
            let count = frame.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                self.frame = Some(frame);
                return Ok(count);
            }
            let mut input = frame.finish()?;
            if input.fill_buf()?.first().is_some_and(|&byte| byte != 0) {
                self.frames_started += 1;
                if self.frames_started > limits::FRAMES {
                    return Err(io::Error::other(ReadError::TooManyFrames));
                }
                self.frame = Some(Frame::start(self.compression, input)?);
            }
        }
        Ok(0)
    }
}

impl Frame {
    fn start(compression: Compression, input: Input) -> io::Result<Self> {
        Ok(match compression {
            Compression::Gzip => Self::Gzip(Box::new(GzDecoder::new(input))),
            Compression::Bzip2 => Self::Bzip2(BzDecoder::new(input)),
            Compression::Xz => {
                let kibibytes = (limits::DECODER_BYTES >> 10) as u32;
                Self::Xz(Box::new(XzReader::new_mem_limit(input, false, kibibytes)))
            }
            Compression::Zstd => return Self::zstd(input),
        })
    }

    fn zstd(mut input: Input) -> io::Result<Self> {
        if let [0x50..=0x5f, ..] = input.fill_buf()? {
            // A skippable frame has its magic number, its length, and data for other programs.
            let mut header = [0; 8];
            input.read_exact(&mut header)?;
            let length = u64::from_le_bytes(header) >> 32;
            io::copy(&mut input.by_ref().take(length), &mut io::sink())?;
            return Ok(Self::Empty(input));
        }
        match StreamingDecoder::new_with_max_window_size(input, limits::DECODER_BYTES) {
            Ok(decoder) => Ok(Self::Zstd(Box::new(decoder))),
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => Err(ErrorKind::OutOfMemory.into()),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Gzip(decoder) => decoder.read(buffer),
            Self::Bzip2(decoder) => decoder.read(buffer),
            Self::Xz(decoder) => decoder.read(buffer),
            Self::Zstd(decoder) => decoder.read(buffer),
            Self::Empty(_) => Ok(0),
        }
    }

    /// Gives back the input after the frame. Only zstd's decoder leaves the checksum to its caller.
    fn finish(self) -> io::Result<Input> {
        Ok(match self {
            Self::Gzip(decoder) => decoder.into_inner(),
            Self::Bzip2(decoder) => decoder.into_inner(),
            Self::Xz(decoder) => decoder.into_inner(),
            Self::Zstd(decoder) => {
                let (input, decoder) = decoder.into_parts();
                let stated = decoder.get_checksum_from_data();
                if stated.is_some() && stated != decoder.get_calculated_checksum() {
                    return Err(ErrorKind::InvalidData.into());
                }
                input
            }
            Self::Empty(input) => input,
        })
    }
}
