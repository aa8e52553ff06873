//! Which path a case's copies took, for its row, its cell or its curve.

use vklab_device::{CopyEngine, PeerPath};
use vklab_results::{Case, Run};

use crate::groups::distinct;
use crate::text::join_nonempty;

/// A column that tells one part of a case's path.
pub(crate) struct PathColumn {
    /// This is the column's name in CSV, and the key in JSON.
    pub key: &'static str,
    pub heading: &'static str,
    pub name: fn(&Case) -> Option<&'static str>,
    pub title: fn(&Case) -> Option<&'static str>,
    /// A table for people has the column if this holds for any of its cases.
    is_notable: fn(&Case) -> bool,
}

pub(crate) static COLUMNS: [PathColumn; 2] = [
    PathColumn {
        key: "copy_engine",
        heading: "copied by",
        name: |case| case.copy_engine.map(CopyEngine::name),
        title: |case| case.copy_engine.map(CopyEngine::title),
        is_notable: lacks_dma,
    },
    PathColumn {
        key: "peer_path",
        heading: "peer path",
        name: |case| case.peer_path.map(PeerPath::name),
        title: |case| case.peer_path.map(PeerPath::title),
        is_notable: |case| case.peer_path.is_some(),
    },
];

impl PathColumn {
    pub fn cell(&self, case: &Case) -> &'static str {
        (self.title)(case).unwrap_or("-")
    }
}

fn lacks_dma(case: &Case) -> bool {
    case.copy_engine.is_some_and(|engine| engine != CopyEngine::Dma)
}

/// Says whether the copies took another path than the one that a reader would assume.
pub(crate) fn is_unexpected(case: &Case) -> bool {
    lacks_dma(case) || case.peer_path.is_some_and(|path| path != PeerPath::Direct)
}

pub(crate) fn columns(run: &Run) -> impl Iterator<Item = &'static PathColumn> {
    COLUMNS.iter().filter(|column| run.cases.iter().any(column.is_notable))
}

/// Writes a path in words, which are none if there were no such copies.
pub(crate) fn label(engine: Option<CopyEngine>, peer_path: Option<PeerPath>) -> String {
    let engine = engine.map(|engine| format!("by {}", engine.title()));
    let peer_path = peer_path.map(|path| format!("peer path: {}", path.title()));
    join_nonempty(engine.into_iter().chain(peer_path), ", ")
}

/// Gives the words for a case's cell in a matrix of pairs, where they tell it from other cells.
pub(crate) fn remark(run: &Run, case: &Case) -> String {
    let engines = distinct(run.cases.iter().filter_map(|case| case.copy_engine));
    let engine = case.copy_engine.filter(|_| engines.len() > 1 && lacks_dma(case));
    let peer_path = case.peer_path.filter(|path| *path != PeerPath::Direct);
    join_nonempty(
        engine.map(CopyEngine::title).into_iter().chain(peer_path.map(PeerPath::title)),
        ", ",
    )
}

/// Explains each path of a run that is not the assumed one.
pub(crate) fn explanations(run: &Run) -> Vec<&'static str> {
    let engine = |case: &Case| match case.copy_engine? {
        CopyEngine::ComputeQueue | CopyEngine::Mixed => Some(
            "`compute queue`: the driver offers no DMA queue on that card, so a shader or the command processor copied",
        ),
        CopyEngine::Dma | CopyEngine::Cpu => None,
    };
    let peer_path = |case: &Case| match case.peer_path? {
        PeerPath::HostMemory => Some(
            "`host memory`: Linux moved the peer's buffer off its card, so the time is that of half the trip",
        ),
        PeerPath::Unknown => Some(
            "`not known`: Linux may have moved the peer's buffer to host memory, which leaves half the trip",
        ),
        PeerPath::Direct | PeerPath::SameCard => None,
    };
    distinct(run.cases.iter().flat_map(|case| [engine(case), peer_path(case)]).flatten())
}
