//! The CPU's own lattice. A cell's arithmetic has a fixed order, so every machine gets the same bits.

use std::{array, mem, thread};

use crate::flow::{Field, Flow};

type Cell = [f32; 9];

const DIRECTION: [[i8; 2]; 9] =
    [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
const OPPOSITE: [usize; 9] = [0, 3, 4, 1, 2, 7, 8, 5, 6];
const WEIGHT_IN_36THS: Cell = [16.0, 4.0, 4.0, 4.0, 4.0, 1.0, 1.0, 1.0, 1.0];
/// Fewer cells are not worth a thread.
const LEAST_SHARE: usize = 1 << 15;

/// The flow after so many steps.
pub fn after(flow: &Flow, steps: usize) -> Field {
    let start = flow.start.density.iter().zip(&flow.start.velocity);
    let mut source = Vec::from_iter(start.map(|(&rho, &u)| equilibrium(rho, u)));
    let mut target = source.clone();
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let rows = flow.height().div_ceil(threads).max(LEAST_SHARE.div_ceil(flow.width));
    for _ in 0..steps {
        thread::scope(|scope| {
            let source = &source;
            let mut shares = target.chunks_mut(rows * flow.width).enumerate();
            let first = shares.next();
            for (i, share) in shares {
                scope.spawn(move || advance(flow, source, i * rows, share));
            }
            if let Some((_, share)) = first {
                advance(flow, source, 0, share);
            }
        });
        mem::swap(&mut source, &mut target);
    }
    let shown = |(f, &solid)| if solid == 0 { moments(f) } else { (1.0, [0.0; 2]) };
    source.iter().zip(&flow.solid).map(shown).collect()
}

/// Streams into the rows from `top`, and collides them.
fn advance(flow: &Flow, source: &[Cell], top: usize, target: &mut [Cell]) {
    let width = flow.width;
    let height = flow.height();
    for (row, y) in target.chunks_mut(width).zip(top..) {
        let rows = upstream(y, height).map(|y| y * width);
        for (x, cell) in row.iter_mut().enumerate() {
            let columns = upstream(x, width);
            let here = &source[y * width + x];
            for (q, [dx, dy]) in DIRECTION.into_iter().enumerate() {
                let from = rows[(dy + 1) as usize] + columns[(dx + 1) as usize];
                cell[q] = if flow.solid[from] == 0 { source[from][q] } else { here[OPPOSITE[q]] };
            }
            let (rho, u) = moments(cell);
            let settled = equilibrium(rho, u);
            cell.iter_mut().zip(settled).for_each(|(f, settled)| *f += flow.omega * (settled - *f));
        }
    }
}

/// Gives the positions from which moves of -1, 0 and 1 arrive, on a grid that wraps round.
fn upstream(at: usize, size: usize) -> [usize; 3] {
    [if at + 1 == size { 0 } else { at + 1 }, at, if at == 0 { size - 1 } else { at - 1 }]
}

fn moments(f: &Cell) -> (f32, [f32; 2]) {
    let rho: f32 = f.iter().sum();
    let momentum =
        [f[1] - f[3] + f[5] - f[6] - f[7] + f[8], f[2] - f[4] + f[5] + f[6] - f[7] - f[8]];
    (rho, momentum.map(|it| it / rho))
}

fn equilibrium(rho: f32, [u, v]: [f32; 2]) -> Cell {
    let base = 1.0 - 1.5 * (u * u + v * v);
    array::from_fn(|q| {
        let along = f32::from(DIRECTION[q][0]) * u + f32::from(DIRECTION[q][1]) * v;
        WEIGHT_IN_36THS[q] / 36.0 * rho * (base + along * (3.0 + 4.5 * along))
    })
}
