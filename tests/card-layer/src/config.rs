//! The `CARD_LAYER_*` environment variables, read when an instance is created.

use std::path::PathBuf;

use crate::cards::{CARDS, Card};
use crate::fault::Fault;
use crate::speeds::Speeds;

/// The layer's settings, parsed from the environment.
pub struct Config {
    /// The list is never empty. Its last card also stands for every later physical device.
    cards: Vec<&'static Card>,
    addresses: Vec<PciAddress>,
    pub overcommit: bool,
    pub peer: Option<Peer>,
    /// The bus can carry one card's writes into another's VRAM.
    pub has_peer_path: bool,
    /// This is the root of a test's own sysfs, whose totals of GTT and speeds of links the layer keeps up.
    pub sysfs: Option<PathBuf>,
    pub speeds: Option<Speeds>,
    pub fault: Option<Fault>,
    pub log: Option<PathBuf>,
}

/// The way in which one card can reach another's VRAM.
#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    DmaBuf,
    Group,
}

/// The PCI address that a card reports.
#[derive(Clone, Copy, Default)]
pub struct PciAddress {
    pub domain: u32,
    pub bus: u32,
    pub device: u32,
    pub function: u32,
}

impl Config {
    pub fn from_environment() -> Result<Self, String> {
        let mut cards = parse("CARD_LAYER_CARDS", |text| list(text, card))?.unwrap_or_default();
        if cards.is_empty() {
            cards.push(&CARDS[0]);
        }
        if let Some(sizes) = parse("CARD_LAYER_HEAPS", |text| list(text, mebibytes))? {
            cards.iter_mut().for_each(|card| *card = resized(card, &sizes));
        }
        if let Some(title) = parse("CARD_LAYER_NAME", |text| Ok(&*text.to_owned().leak()))? {
            cards.iter_mut().for_each(|card| *card = Box::leak(Box::new(Card { title, ..**card })));
        }
        if asks_for_transfer_queue() {
            for card in &mut cards {
                let families = card.families_on_request.unwrap_or(card.families);
                *card = Box::leak(Box::new(Card { families, ..**card }));
            }
        }
        let peer = parse("CARD_LAYER_PEER", peer)?;
        if peer == Some(Peer::Group) && cards.iter().any(|card| card.key != cards[0].key) {
            return Err("CARD_LAYER_PEER=group needs one kind of card in CARD_LAYER_CARDS".into());
        }
        Ok(Self {
            cards,
            addresses: parse("CARD_LAYER_PCI", |text| list(text, address))?.unwrap_or_default(),
            overcommit: parse("CARD_LAYER_OVERCOMMIT", |_| Ok(()))?.is_some(),
            peer,
            has_peer_path: parse("CARD_LAYER_NO_PEER_PATH", |_| Ok(()))?.is_none(),
            sysfs: parse("CARD_LAYER_SYSFS", |text| Ok(text.into()))?,
            speeds: parse("CARD_LAYER_SPEEDS", str::parse)?,
            fault: parse("CARD_LAYER_FAULT", str::parse)?,
            log: parse("CARD_LAYER_LOG", |text| Ok(text.into()))?,
        })
    }

    pub fn card(&self, index: usize) -> &'static Card {
        self.cards[index.min(self.cards.len() - 1)]
    }

    pub fn address(&self, index: usize) -> PciAddress {
        let default = PciAddress { bus: 3 + index as u32, ..PciAddress::default() };
        self.addresses.get(index).copied().unwrap_or(default)
    }
}

/// Whether RADV's flag for its transfer queue is set, under the name of Mesa 25 or that of Mesa 26.
fn asks_for_transfer_queue() -> bool {
    let mut lists = ["RADV_PERFTEST", "RADV_EXPERIMENTAL"].into_iter().flat_map(std::env::var);
    lists.any(|list| list.split([',', ' ']).any(|flag| flag == "transfer_queue"))
}

/// Parses a variable. An empty one counts as unset.
fn parse<T>(name: &str, parser: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    let Some(value) = std::env::var_os(name).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    let text = value.to_str().ok_or_else(|| format!("{name} is not UTF-8"))?;
    parser(text).map(Some).map_err(|reason| format!("{name}={text}: {reason}"))
}

fn list<T>(text: &str, item: fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
    text.split(',').map(str::trim).map(item).collect()
}

fn card(key: &str) -> Result<&'static Card, String> {
    CARDS.iter().find(|card| card.key == key).ok_or_else(|| {
        let known: Vec<_> = CARDS.iter().map(|card| card.key).collect();
        format!("there is no card `{key}`; the cards are {}", known.join(", "))
    })
}

fn mebibytes(text: &str) -> Result<u64, String> {
    let count: u32 = text.parse().map_err(|_| format!("`{text}` is not a number of MiB"))?;
    Ok(u64::from(count) << 20)
}

/// Returns a copy of the card whose first heaps have these sizes. The copy is never freed.
fn resized(card: &Card, sizes: &[u64]) -> &'static Card {
    let mut heaps = card.heaps.to_vec();
    heaps.iter_mut().zip(sizes).for_each(|(heap, &size)| heap.size = size);
    Box::leak(Box::new(Card { heaps: heaps.leak(), ..*card }))
}

fn peer(text: &str) -> Result<Peer, String> {
    match text {
        "dma-buf" => Ok(Peer::DmaBuf),
        "group" => Ok(Peer::Group),
        _ => Err("expected dma-buf or group".into()),
    }
}

fn address(text: &str) -> Result<PciAddress, String> {
    let fields: Result<Vec<_>, _> =
        text.split([':', '.']).map(|field| u32::from_str_radix(field, 16)).collect();
    match fields.as_deref() {
        Ok(&[domain, bus, device, function]) => Ok(PciAddress { domain, bus, device, function }),
        _ => Err(format!("`{text}` is not an address like 0000:03:00.0")),
    }
}
