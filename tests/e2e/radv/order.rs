//! The order of the packets that RADV submits. Their codes are those of Mesa's `sid.h`.

use std::fs;

use serde::Deserialize;

use self::Packet::{Copy, Dispatch, Flush, Timestamp, WaitForCopies};
use crate::sandbox::Sandbox;

const DMA_ENGINE: u32 = 2;

/// A line of the wrapper's log.
#[derive(Deserialize)]
struct Stream {
    engine: u32,
    words: Vec<u32>,
}

/// A packet that takes time, or reads the clock.
#[derive(Clone, Debug, PartialEq)]
enum Packet {
    Timestamp,
    /// The command processor or the DMA engine starts a copy, and goes on to the next packet.
    Copy,
    WaitForCopies,
    Dispatch,
    /// The queue waits for its kernels, or writes back or empties a cache.
    Flush,
}

/// Decodes the first packet for a compute queue, and gives its length in words too.
fn compute_packet(words: &[u32]) -> (Option<Packet>, usize) {
    const PADDING: u32 = 0xffff_1000;
    if words[0] == PADDING {
        return (None, 1);
    }
    assert_eq!(words[0] >> 30, 3, "{words:x?}");
    let packet = match words[0] >> 8 & 0xff {
        0x15 => Some(Dispatch),
        0x49 if words[2] >> 29 == 3 => Some(Timestamp),
        0x46 | 0x49 | 0x58 => Some(Flush),
        // RADV waits with a copy of nothing.
        0x50 if words[2..6] == [0; 4] => Some(WaitForCopies),
        // A copy onto itself fetches a kernel's code into the cache.
        0x50 if words[2..4] != words[4..6] => Some(Copy),
        _ => None,
    };
    (packet, (words[0] >> 16 & 0x3fff) as usize + 2)
}

/// Decodes the first packet for the DMA engine, whose no-op waits for all before it.
fn dma_packet(words: &[u32]) -> (Option<Packet>, usize) {
    match words[0] & 0xff {
        0x0 => (Some(WaitForCopies), 1 + (words[0] >> 16 & 0x3fff) as usize),
        0x1 => (Some(Copy), 7),
        0xb => (None, 5),
        0xd => (Some(Timestamp), 3),
        _ => panic!("{words:x?}"),
    }
}

impl Stream {
    fn packets(&self) -> Vec<Packet> {
        let decode = if self.engine == DMA_ENGINE { dma_packet } else { compute_packet };
        let mut packets = Vec::new();
        let mut words = &self.words[..];
        while !words.is_empty() {
            let (packet, length) = decode(words);
            packets.extend(packet);
            words = &words[length..];
        }
        packets
    }
}

/// Times an upload, a kernel and a download of `n` floats. Returns, for each submit with timestamps,
/// its engine and what lies between them.
fn timed(sandbox: Sandbox, n: u32) -> Vec<(u32, Vec<Packet>)> {
    // No output arrives, so the case fails.
    sandbox.run_line(&format!("run vector-add --set n={n} --budget 1ms --predict none")).exits(1);
    let log = fs::read_to_string(sandbox.path("shim.log")).unwrap();
    let between = |line| {
        let stream: Stream = serde_json::from_str(line).unwrap();
        let packets = stream.packets();
        let first = packets.iter().position(|packet| *packet == Timestamp)?;
        let last = packets.iter().rposition(|packet| *packet == Timestamp)?;
        Some((stream.engine, packets[first + 1..last].to_vec()))
    };
    log.lines().filter_map(between).collect()
}

#[test]
#[ignore = "it needs Mesa's drm-shim, which `tests/run` fetches"]
fn the_closing_timestamp_waits_for_copies_and_adds_nothing_to_kernels() {
    let on = |card| Sandbox::new().shim(card);
    // The command processor takes small copies, and on RDNA cards all that cross the link.
    for (sandbox, n, uses_dma_engine) in [
        (on("polaris10"), 100, false),
        (on("navi31").without_dma_queue(), 100_000, false),
        (on("navi31").with_dma_queue(), 100_000, true),
    ] {
        let (kernels, copies): (Vec<_>, Vec<_>) =
            timed(sandbox, n).into_iter().partition(|(_, packets)| packets.contains(&Dispatch));
        assert!(!kernels.is_empty() && !copies.is_empty());
        for (_, packets) in kernels {
            assert_eq!(packets, [Dispatch]);
        }
        for (engine, packets) in copies {
            assert_eq!(engine == DMA_ENGINE, uses_dma_engine);
            assert!(packets.ends_with(&[Copy, WaitForCopies]), "{packets:?}");
        }
    }
}
