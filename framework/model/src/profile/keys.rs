//! Each key of a profile, with the values that it can have.

use vklab_device::Link;
use vklab_files::unknown;

use super::{BankGroups, Profile, ReadNumber};

/// A value as it was written.
struct Given<'a> {
    key: &'a str,
    text: &'a str,
    number: ReadNumber,
}

macro_rules! keys {
    ($($key:ident: $read:ident($($bound:expr),*),)*) => {
        pub(super) const KEYS: &[&str] = &[$(stringify!($key)),*];

        impl Profile {
            pub(super) fn set(&mut self, key: &str, text: &str, number: ReadNumber) -> Result<(), String> {
                let given = Given { key, text, number };
                match key {
                    $(stringify!($key) => self.$key = given.$read($($bound),*)?,)*
                    _ => return Err(unknown("profile key", key, KEYS)),
                }
                self.unconfirmed.retain(|other| other != key);
                Ok(())
            }
        }
    };
}
keys! {
    wave: power_of_two(4, 64),
    sector: power_of_two(16, 256),
    banks: power_of_two(4, 64),
    bank_groups: bank_groups(),
    shared_bytes: whole(1 << 10, 1 << 20),
    compute_units: whole(1, 1 << 16),
    integrated: flag(),
    memory: whole(1 << 20, 1 << 50),
    bar: whole(1 << 20, 1 << 50),
    gtt: whole(1 << 20, 1 << 50),

    pooled_units: whole(1, 4),
    simds: whole(1, 16),
    simd_waves: whole(1, 256),
    register_file: whole(1 << 12, 1 << 22),
    register_step: whole(4, 1 << 16),
    most_registers: whole(8, 1024),
    scalar_registers: whole(0, 1 << 16),
    workgroups: whole(1, 4096),
    one_wave_workgroups: whole(1, 4096),
    lds: whole(1 << 10, 1 << 22),
    lds_step: whole(1, 1 << 16),
    lds_reserved: whole(0, 1 << 16),

    clock: real(1.0, 1e5),
    lanes: whole(1, 4096),
    double_cost: whole(1, 256),
    bandwidth: real(0.1, 1e6),
    efficiency: real(0.01, 1.0),
    l1: whole(1 << 10, 1 << 30),
    l2: whole(1 << 10, 1 << 32),
    l1_rate: whole(1, 4096),
    l2_rate: whole(1, 4096),
    l1_latency: whole(1, 1 << 16),
    l2_latency: whole(1, 1 << 16),
    dram_latency: whole(1, 1 << 16),
    link: link(),
    launch: real(0.0, 1e6),
}

impl Profile {
    /// Whether a key bears on how many waves are resident.
    pub fn is_of_occupancy(key: &str) -> bool {
        let from = KEYS.iter().skip_while(|&&known| known != "pooled_units");
        key == "wave" || from.take_while(|&&known| known != "clock").any(|&known| known == key)
    }
}

impl Given<'_> {
    fn whole<T: TryFrom<u64>>(&self, least: u64, most: u64) -> Result<T, String> {
        let Self { key, text, number } = self;
        let value = Some(number(text)?).filter(|value| (least..=most).contains(value));
        value
            .and_then(|value| value.try_into().ok())
            .ok_or_else(|| format!("`{key}` must be from {least} to {most}, not {text}"))
    }

    fn power_of_two(&self, least: u64, most: u64) -> Result<u32, String> {
        Some(self.whole::<u32>(least, most)?)
            .filter(|value| value.is_power_of_two())
            .ok_or_else(|| format!("`{}` must be a power of two, not {}", self.key, self.text))
    }

    fn real(&self, least: f64, most: f64) -> Result<f64, String> {
        let Self { key, text, .. } = self;
        let value = text.trim().parse().ok().filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| format!("`{key}` must be a number from {least} to {most}, not {text}"))
    }

    fn flag(&self) -> Result<bool, String> {
        self.text.parse().map_err(|_| format!("`{}` is neither true nor false", self.text))
    }

    /// A PCIe generation and width, or GB/s.
    fn link(&self) -> Result<f64, String> {
        let pcie = |(generation, width): (&str, &str)| {
            let width = width.trim().parse().ok().filter(|width| (1..=32).contains(width))?;
            Link::new(generation.trim().trim_end_matches(".0").parse().ok()?, width)
        };
        let link = self.text.split_once(['x', '×']).and_then(pcie).map(|link| link.gb_per_s);
        link.or(self.real(0.01, 1e5).ok()).ok_or_else(|| {
            format!("`link` is a PCIe slot such as 3.0x16, or GB/s, not {}", self.text)
        })
    }

    fn bank_groups(&self) -> Result<BankGroups, String> {
        let choices = [
            ("consecutive", BankGroups::Consecutive),
            ("amd", BankGroups::Amd),
            ("nvidia", BankGroups::Nvidia),
        ];
        let found = choices.iter().find(|(name, _)| *name == self.text).map(|choice| choice.1);
        found.ok_or_else(|| unknown("value", self.text, choices.map(|(name, _)| name)))
    }
}
