//! Whether the copies of two cases took the same path. Otherwise their times are of different things.

use vklab_device::{CopyEngine, PeerPath};
use vklab_results::{Case, Run};

/// Format 1 does not require a case to state its path. If only one of the two does, the other's
/// engine is that of its devices, and its peer path between real cards is unknown.
pub(super) fn differ(sides: [(&Run, &Case); 2]) -> bool {
    let engines = sides.map(|(run, case)| {
        let devices = case.devices.iter().map(|&index| CopyEngine::of(&run.devices[index].info));
        case.copy_engine.or(devices.reduce(CopyEngine::and))
    });
    let [a, b] = sides.map(|(run, case)| {
        let on_cards = case.devices.iter().any(|&index| run.devices[index].info.is_gpu());
        case.peer_path.or(on_cards.then_some(PeerPath::Unknown))
    });
    let any = |states: fn(&Case) -> bool| sides.iter().any(|(_, case)| states(case));
    (any(|case| case.copy_engine.is_some()) && engines[0] != engines[1])
        || (any(|case| case.peer_path.is_some()) && a.zip(b).is_some_and(|(a, b)| a != b))
}
