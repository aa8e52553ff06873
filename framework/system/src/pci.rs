//! A card's PCIe path and NUMA node, from Linux's sysfs.

use std::fs;
use std::path::{Path, PathBuf};

use vklab_device::{Link, Pci};

/// Gives the root of sysfs. `VKLAB_SYSFS` names another, such as the host's within a container.
fn sysfs() -> PathBuf {
    std::env::var_os("VKLAB_SYSFS").map_or("/sys".into(), PathBuf::from)
}

fn folder(address: &str) -> PathBuf {
    sysfs().join("bus/pci/devices").join(address)
}

/// Reads the number at the start of an attribute, such as `8.0 GT/s PCIe`.
fn number<T: std::str::FromStr>(device: &Path, attribute: &str) -> Option<T> {
    fs::read_to_string(device.join(attribute)).ok()?.split_whitespace().next()?.parse().ok()
}

/// Says how busy a card is with anyone's work, if its kernel driver tells, as amdgpu does.
pub fn busy_percent(card: &Pci) -> Option<u32> {
    number(&folder(&card.address), "gpu_busy_percent")
}

/// Gives the bytes that all programs have in a card's GTT, which only amdgpu tells.
pub(crate) fn gtt_used(card: &Pci) -> Option<u64> {
    number(&folder(&card.address), "mem_info_gtt_used")
}

/// Gives the CPUs of a NUMA node, from a list such as `0-7,16-23`.
pub fn node_cpus(node: u32) -> Option<Vec<usize>> {
    let list =
        fs::read_to_string(sysfs().join(format!("devices/system/node/node{node}/cpulist"))).ok()?;
    let span = |span: &str| {
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        Some(first.parse::<u16>().ok()?..=last.parse().ok()?)
    };
    let spans = list.trim().split(',').map(span).collect::<Option<Vec<_>>>()?;
    Some(spans.into_iter().flatten().map(usize::from).collect())
}

/// Lists the address and the maker of each AMD, Intel or NVIDIA GPU on the bus, whether or not it
/// has a driver.
pub fn display_controllers() -> Vec<(String, &'static str)> {
    let devices = fs::read_dir(folder("")).into_iter().flatten().flatten();
    let mut found = Vec::from_iter(devices.filter_map(|device| {
        let read = |attribute| fs::read_to_string(device.path().join(attribute)).ok();
        let maker = match read("vendor")?.trim() {
            "0x1002" => "AMD",
            "0x10de" => "NVIDIA",
            "0x8086" => "Intel",
            _ => return None,
        };
        read("class")?
            .starts_with("0x03")
            .then(|| (device.file_name().to_string_lossy().into_owned(), maker))
    }));
    found.sort();
    found
}

/// Describes the PCIe path of the card at this address, as far as sysfs tells it.
pub fn describe(address: &str) -> Pci {
    let unknown = Pci { address: address.into(), ..Pci::default() };
    let Ok(card) = fs::canonicalize(folder(address)) else { return unknown };
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();

    // From the root port down to the card: each switch adds an upstream and a downstream port.
    let mut path: Vec<&Path> =
        card.ancestors().take_while(|step| name(step).matches(':').count() == 2).collect();
    path.reverse();
    // Recent AMD and Intel cards have a switch of their own, whose inner link tells nothing.
    let vendor = |device: &Path| fs::read_to_string(device.join("vendor")).ok();
    if let [.., _root, upstream, downstream, gpu] = path[..]
        && vendor(gpu).is_some()
        && [upstream, downstream].iter().all(|port| vendor(port) == vendor(gpu))
    {
        path.truncate(path.len() - 2);
    }

    let above = path.split_last().map_or(&[][..], |(_, above)| above);
    Pci {
        // A machine with one node says -1.
        numa_node: number(&card, "numa_node"),
        current_link: slowest(&path, "current"),
        highest_link: slowest(&path, "max"),
        card_link: slowest(&path[above.len()..], "max"),
        root_complex: path.first().and_then(|root_port| root_port.parent()).map(name),
        switches: above.iter().skip(1).step_by(2).map(|port| name(port)).collect(),
        ..unknown
    }
}

/// One end of a link.
struct Port {
    generation: u32,
    width: u32,
}

/// Finds the link that carries least. Ports come in pairs from the card up, and each pair runs at
/// the lower speed and the lower width of its two ends. `which` is `current` or `max`.
fn slowest(path: &[&Path], which: &str) -> Option<Link> {
    let port = |device: &&Path| {
        let speed: f64 = number(device, &format!("{which}_link_speed"))?;
        let generation = Link::GENERATIONS.iter().position(|(rate, _)| *rate == speed)? as u32 + 1;
        // A device with no link gives 0 or 255.
        let width = number(device, &format!("{which}_link_width"))
            .filter(|width| (1..=32).contains(width))?;
        Some(Port { generation, width })
    };
    let links = path.rchunks(2).map(|ends| {
        let ends: Vec<Port> = ends.iter().map(port).collect::<Option<_>>()?;
        Link::new(
            ends.iter().map(|end| end.generation).min()?,
            ends.iter().map(|end| end.width).min()?,
        )
    });
    links.collect::<Option<Vec<_>>>()?.into_iter().min_by(|a, b| a.gb_per_s.total_cmp(&b.gb_per_s))
}
