//! The emulated cards, as data.

use ash::vk::{self, MemoryPropertyFlags as Flags};

use FamilyKind::{Compute, Graphics, Sparse, Transfer};
use HeapKind::{Bar, Gtt, Vram};

const MIB: u64 = 1 << 20;

/// The description of a graphics card that the layer can emulate.
pub struct Card {
    /// `CARD_LAYER_CARDS` selects the card by this name.
    pub key: &'static str,
    pub title: &'static str,
    pub vendor: Vendor,
    pub device_type: vk::PhysicalDeviceType,
    pub heaps: &'static [Heap],
    pub types: &'static [MemoryType],
    pub families: &'static [Family],
    /// The card has these families instead once RADV is asked for its transfer queue.
    pub families_on_request: Option<&'static [Family]>,
    pub max_allocations: u32,
    /// The reported budget, as a share of each heap's size.
    pub budget_percent: u64,
    /// A timestamp's tick lasts this many nanoseconds.
    pub timestamp_period: f32,
    pub storage_alignment: u64,
    /// This is `None` where the figure stays lavapipe's.
    pub uniform_alignment: Option<u64>,
    pub atom_size: u64,
}

/// A card's maker, which decides its vendor extensions, statistics and wave size.
#[derive(Clone, Copy, PartialEq)]
pub enum Vendor {
    Amd(AmdCores),
    Nvidia,
    Intel,
}

/// The compute units of an AMD card, which lie in four arrays.
#[derive(Clone, Copy, PartialEq)]
pub struct AmdCores {
    pub units_per_array: u32,
    /// A compute unit has 4 SIMDs on GCN, and 2 on RDNA.
    pub simds: u32,
    pub simd_waves: u32,
    /// A SIMD has this many registers for each lane of a wave of 64.
    pub simd_registers: u32,
}

/// A memory heap of a card, with its size in bytes.
#[derive(Clone, Copy)]
pub struct Heap {
    pub kind: HeapKind,
    pub size: u64,
}

/// Where a heap lies: in VRAM, in system memory (GTT), or in the host-visible part of VRAM (BAR).
#[derive(Clone, Copy, PartialEq)]
pub enum HeapKind {
    Vram,
    Gtt,
    Bar,
}

/// A memory type of a card: the index of its heap, and its property flags.
#[derive(Clone, Copy)]
pub struct MemoryType {
    pub heap: usize,
    pub flags: Flags,
    /// Whether buffers' `memoryTypeBits` include this type.
    pub for_buffers: bool,
}

/// A queue family of a card.
pub struct Family {
    pub kind: FamilyKind,
    pub queues: u32,
    pub timestamp_bits: u32,
}

/// The most general kind of work that a queue family accepts.
#[derive(Clone, Copy, PartialEq)]
pub enum FamilyKind {
    Graphics,
    Compute,
    Transfer,
    /// The family only binds sparse memory, and takes no commands.
    Sparse,
}

const fn both(a: Flags, b: Flags) -> Flags {
    Flags::from_raw(a.as_raw() | b.as_raw())
}

const LOCAL: Flags = Flags::DEVICE_LOCAL;
const HOST: Flags = both(Flags::HOST_VISIBLE, Flags::HOST_COHERENT);
const CACHED: Flags = both(HOST, Flags::HOST_CACHED);
const VISIBLE_LOCAL: Flags = both(LOCAL, HOST);
const DEVICE_COHERENT: Flags = both(Flags::DEVICE_COHERENT_AMD, Flags::DEVICE_UNCACHED_AMD);

const fn heap(kind: HeapKind, mib: u64) -> Heap {
    Heap { kind, size: mib * MIB }
}

const fn usable(heap: usize, flags: Flags) -> MemoryType {
    MemoryType { heap, flags, for_buffers: true }
}

const fn excluded(heap: usize, flags: Flags) -> MemoryType {
    MemoryType { heap, flags, for_buffers: false }
}

const fn family(kind: FamilyKind, queues: u32, timestamp_bits: u32) -> Family {
    Family { kind, queues, timestamp_bits }
}

const fn gcn(units_per_array: u32, simd_waves: u32) -> Vendor {
    Vendor::Amd(AmdCores { units_per_array, simds: 4, simd_waves, simd_registers: 256 })
}

const fn rdna(units_per_array: u32) -> Vendor {
    Vendor::Amd(AmdCores { units_per_array, simds: 2, simd_waves: 16, simd_registers: 512 })
}

/// Returns RADV's memory types: four plain ones, three duplicates that buffers cannot use, and the
/// four again as device-coherent.
const fn radv_types(vram: usize, gtt: usize, bar: usize) -> [MemoryType; 11] {
    [
        usable(vram, LOCAL),
        excluded(vram, LOCAL),
        usable(gtt, HOST),
        usable(bar, VISIBLE_LOCAL),
        excluded(bar, VISIBLE_LOCAL),
        usable(gtt, CACHED),
        excluded(gtt, CACHED),
        usable(vram, both(LOCAL, DEVICE_COHERENT)),
        usable(gtt, both(HOST, DEVICE_COHERENT)),
        usable(bar, both(VISIBLE_LOCAL, DEVICE_COHERENT)),
        usable(gtt, both(CACHED, DEVICE_COHERENT)),
    ]
}

const AMD_SMALL_BAR: Card = Card {
    key: "amd-small-bar",
    title: "AMD small BAR",
    vendor: gcn(9, 8),
    device_type: vk::PhysicalDeviceType::DISCRETE_GPU,
    heaps: &[heap(Vram, 512), heap(Gtt, 1024), heap(Bar, 32)],
    // Polaris has no device-coherent memory.
    types: radv_types(0, 1, 2).split_at(7).0,
    families: &[family(Graphics, 1, 64), family(Compute, 4, 64), family(Sparse, 1, 64)],
    families_on_request: None,
    max_allocations: u32::MAX,
    budget_percent: 100,
    timestamp_period: 40.0,
    storage_alignment: 4,
    uniform_alignment: Some(4),
    atom_size: 64,
};

const AMD_FULL_BAR: Card = Card {
    key: "amd-full-bar",
    title: "AMD full BAR",
    vendor: gcn(15, 10),
    heaps: &[heap(Gtt, 1024), heap(Vram, 512)],
    types: &radv_types(1, 0, 1),
    families_on_request: Some(&[
        family(Graphics, 1, 64),
        family(Compute, 4, 64),
        family(Transfer, 2, 64),
        family(Sparse, 1, 64),
    ]),
    timestamp_period: 37.037,
    ..AMD_SMALL_BAR
};

pub static CARDS: [Card; 7] = [
    AMD_SMALL_BAR,
    AMD_FULL_BAR,
    Card {
        key: "amd-rdna",
        title: "AMD RDNA",
        vendor: rdna(8),
        timestamp_period: 10.0,
        ..AMD_FULL_BAR
    },
    Card {
        key: "integrated",
        title: "AMD integrated",
        vendor: rdna(10),
        device_type: vk::PhysicalDeviceType::INTEGRATED_GPU,
        heaps: &[heap(Gtt, 512), heap(Vram, 1024)],
        budget_percent: 125,
        timestamp_period: 10.0,
        ..AMD_FULL_BAR
    },
    Card {
        key: "nvidia",
        title: "NVIDIA small BAR",
        vendor: Vendor::Nvidia,
        device_type: vk::PhysicalDeviceType::DISCRETE_GPU,
        heaps: &[heap(Vram, 512), heap(Gtt, 1024), heap(Bar, 30)],
        types: &[
            usable(1, Flags::empty()),
            usable(0, LOCAL),
            usable(1, HOST),
            usable(1, CACHED),
            usable(2, VISIBLE_LOCAL),
        ],
        families: &[family(Graphics, 16, 64), family(Transfer, 2, 64), family(Compute, 8, 64)],
        families_on_request: None,
        max_allocations: 4096,
        budget_percent: 100,
        timestamp_period: 1.0,
        storage_alignment: 16,
        uniform_alignment: None,
        atom_size: 64,
    },
    Card {
        key: "intel",
        title: "Intel full BAR",
        vendor: Vendor::Intel,
        device_type: vk::PhysicalDeviceType::DISCRETE_GPU,
        heaps: &[heap(Vram, 512), heap(Gtt, 1024)],
        types: &[usable(0, LOCAL), usable(1, HOST), usable(0, VISIBLE_LOCAL), usable(1, CACHED)],
        families: &[family(Graphics, 1, 36), family(Compute, 1, 36), family(Transfer, 1, 0)],
        families_on_request: None,
        max_allocations: u32::MAX,
        budget_percent: 100,
        timestamp_period: 52.0833,
        storage_alignment: 4,
        uniform_alignment: None,
        atom_size: 64,
    },
    Card {
        key: "non-coherent",
        title: "AMD non-coherent",
        types: &[
            // This catches a client that chooses by flags alone.
            excluded(0, LOCAL),
            usable(1, Flags::HOST_VISIBLE),
            usable(2, both(LOCAL, Flags::HOST_VISIBLE)),
            usable(1, both(Flags::HOST_VISIBLE, Flags::HOST_CACHED)),
            excluded(1, HOST),
            usable(0, LOCAL),
        ],
        atom_size: 256,
        ..AMD_SMALL_BAR
    },
];

impl Vendor {
    pub fn id(self) -> u32 {
        match self {
            Self::Amd(_) => 0x1002,
            Self::Nvidia => 0x10de,
            Self::Intel => 0x8086,
        }
    }

    pub fn wave_size(self) -> u32 {
        if matches!(self, Self::Amd(_)) { 64 } else { 32 }
    }
}

impl HeapKind {
    pub fn name(self) -> &'static str {
        match self {
            Vram => "vram",
            Gtt => "gtt",
            Bar => "bar",
        }
    }
}

impl FamilyKind {
    pub fn name(self) -> &'static str {
        match self {
            Graphics => "graphics",
            Compute => "compute",
            Transfer => "transfer",
            Sparse => "sparse",
        }
    }

    pub fn flags(self) -> vk::QueueFlags {
        match self {
            Graphics => vk::QueueFlags::GRAPHICS | Compute.flags(),
            Compute => vk::QueueFlags::COMPUTE | Transfer.flags(),
            Transfer => vk::QueueFlags::TRANSFER,
            Sparse => vk::QueueFlags::SPARSE_BINDING,
        }
    }
}

impl Card {
    /// The `memoryTypeBits` of the types that buffers can use and that pass `test`.
    pub fn buffer_types(&self, test: impl Fn(&MemoryType) -> bool) -> u32 {
        let types = self.types.iter().enumerate();
        types.filter(|(_, ty)| ty.for_buffers && test(ty)).map(|(index, _)| 1 << index).sum()
    }

    pub fn heap_kind(&self, ty: &MemoryType) -> HeapKind {
        self.heaps[ty.heap].kind
    }

    pub fn has_device_coherent_types(&self) -> bool {
        self.types.iter().any(|ty| ty.flags.contains(DEVICE_COHERENT))
    }

    /// The width of the timestamp counter, on the families that have one.
    pub fn timestamp_bits(&self) -> u32 {
        self.families.iter().map(|family| family.timestamp_bits).max().unwrap_or(64)
    }
}
