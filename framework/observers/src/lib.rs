//! The observers that follow one dispatch. Each owns its state, and none calls another.
//!
//! | Observer | What it gives |
//! |---|---|
//! | `counters`, `load_rounds` | the counts, which rubrics grade |
//! | `undefined`, `bounds`, `races` | findings, which they add to one `Report` |
//! | `touched` | the bytes that the dispatch used, for `missing-barrier` |
//! | `caches`, `critical_path` | what the estimate needs; no count and no finding depends on them |

#![forbid(unsafe_code)]

mod bounds;
mod caches;
mod chains;
mod contents;
mod context;
mod counters;
mod critical_path;
mod demand;
mod findings;
mod hardware;
mod issue;
mod links;
mod load_rounds;
mod races;
mod report;
mod request;
mod stops;
mod touched;
mod undefined;

use std::cell::Cell;

use vklab_device::{Counter, Counts, Finding};
use vklab_interpreter::{Budget, Executable, Grid, Memory, Progress, View};
use vklab_ir::analysis::FlatBranches;
use vklab_ir::{InstructionId, LineId, Program, Table, VariableId};

use self::bounds::Bounds;
pub use self::caches::{CacheState, Fills};
use self::caches::{CachedRegion, Caches, Level};
use self::contents::Borrowed;
pub use self::contents::Contents;
use self::context::Context;
use self::counters::{Counted, Counters};
use self::critical_path::{CriticalPath, Followed};
pub use self::demand::{Demand, Traffic};
pub use self::findings::Findings;
pub use self::hardware::{BankGroups, Hardware};
use self::issue::Issue;
use self::links::Links;
use self::load_rounds::LoadRounds;
use self::races::Races;
use self::report::Report;
pub use self::touched::Touched;
use self::touched::TouchedBytes;
use self::undefined::{Origins, UndefinedValues};

/// A kernel, with what the observers work out once for all its dispatches.
pub struct Prepared {
    executable: Executable,
    issues: Table<InstructionId, Issue>,
    links: Links,
    flat_branches: FlatBranches,
    origins: Origins,
}

impl Prepared {
    pub fn new(executable: Executable) -> Self {
        let issues = issue::of_instructions(executable.program());
        let links = Links::of(executable.program());
        let flat_branches = FlatBranches::of(executable.program());
        Self { issues, links, flat_branches, origins: Origins::of(&executable), executable }
    }

    pub fn program(&self) -> &Program {
        self.executable.program()
    }
}

/// A buffer, a shared variable or the push constants.
pub struct Region {
    pub contents: Contents,
    /// Accesses to it cross the host link.
    pub is_far: bool,
    /// A buffer has an entry for each sector.
    pub fills: Vec<Fills>,
}

pub struct Launch<'a> {
    pub kernel: &'a Prepared,
    pub hardware: &'a Hardware,
    pub grid: Grid,
    pub regions: &'a mut [Region],
    pub views: &'a Table<VariableId, View>,
    pub budget: &'a mut Budget,
    pub caches: &'a mut CacheState,
    /// It lasts for the case; see [`Report::go_astray`].
    pub has_gone_astray: &'a mut bool,
}

pub struct Outcome {
    pub lines: Table<LineId, Counts>,
    pub findings: Vec<Finding>,
    /// What was read of each variable, and what was written.
    pub touched: Table<VariableId, [Option<Touched>; 2]>,
    /// It is that of the whole grid, even if only a sample ran. A dispatch that was stopped has none.
    pub demand: Option<Demand>,
    /// It was stopped by the size of the case, and not by any one workgroup.
    pub is_too_large: bool,
}

/// Runs one dispatch with every observer.
pub fn run(launch: Launch) -> Outcome {
    let Launch { kernel, hardware, grid, regions, views, budget, caches, has_gone_astray } = launch;
    let context =
        Context { program: kernel.program(), links: &kernel.links, hardware, grid, views };
    let far_regions = regions.iter().map(|region| region.is_far).collect();
    let mut memory = Memory { regions: Vec::new(), views };
    let mut watched = Vec::new();
    let mut defined_bytes = Vec::new();
    let mut cached = Vec::new();
    for Region { contents, is_far, fills } in regions {
        let Borrowed { bytes, written, defined } = contents.borrow();
        defined_bytes.push(defined);
        watched.push((bytes.len(), written));
        memory.regions.push(bytes);
        cached.push(CachedRegion { fills, is_far: *is_far });
    }

    let report = Report::new(*has_gone_astray);
    let served_by = Cell::new(Level::L1);
    let counts =
        (Counters::new(context, far_regions), LoadRounds::new(context, &kernel.flat_branches));
    let timing = (
        Caches::new(context, caches, cached, &served_by),
        CriticalPath::new(context, &kernel.issues, &served_by, budget.samples),
    );
    // Undefined values come first, so that the others can leave out what follows from them.
    let checks = (!grid.is_lenient).then(|| {
        (
            UndefinedValues::new(context, &report, &kernel.origins, defined_bytes),
            Bounds { context, report: &report },
            Races::new(context, &report, watched),
        )
    });
    let mut all = (checks, TouchedBytes::new(context.program), counts, timing);
    let ended = vklab_interpreter::dispatch(&kernel.executable, grid, memory, budget, &mut all);
    let (checks, touched, (counters, load_rounds), (caches, critical_path)) = all;

    match (ended, checks) {
        (Ok(_), Some((_, _, races))) => races.finish(),
        (Ok(_), None) => {}
        (Err(stop), _) => stops::report(context, kernel.executable.loops(), stop, &report),
    }
    *has_gone_astray = report.has_gone_astray();
    let mut counted = counters.finish();
    load_rounds.add_to(&mut counted.lines);
    let traffic = caches.finish();
    let demand = |progress| demand(grid, progress, &counted, traffic, critical_path.finish());
    Outcome {
        demand: ended.ok().map(demand),
        is_too_large: ended.is_err_and(|stop| stop.workgroup().is_none()),
        lines: counted.lines,
        findings: report.finish(),
        touched: touched.finish(),
    }
}

/// Scales what was followed to all that ran, and that to the whole grid.
fn demand(
    grid: Grid,
    ran: Progress,
    counted: &Counted,
    traffic: Traffic,
    followed: Followed,
) -> Demand {
    let groups = grid.groups.iter().map(|&count| f64::from(count)).product::<f64>();
    let to_grid = groups / ran.workgroups.max(1) as f64;
    let from_followed = to_grid * ran.steps as f64 / followed.steps.max(1) as f64;
    let lines = counted.lines.entries();
    let total = |counter| to_grid * lines.iter().map(|line| line[counter]).sum::<u64>() as f64;
    let flops = total(Counter::Flops);
    Demand {
        groups,
        flops,
        // Floats take the SIMD's time even where all lanes agree.
        slots: (from_followed * followed.slots).max(flops / (2 * grid.width) as f64),
        lds_passes: to_grid * counted.lds_passes as f64,
        bank_conflicts: total(Counter::SharedBankConflicts),
        traffic: Traffic {
            asked: total(Counter::GlobalBytes),
            l1: to_grid * traffic.l1,
            l2: to_grid * traffic.l2,
            dram: to_grid * traffic.dram,
            link: traffic.link.map(|bytes| to_grid * bytes),
        },
        path: from_followed * followed.path / groups,
    }
}
