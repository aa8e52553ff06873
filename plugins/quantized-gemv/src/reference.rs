//! The product on the CPU.

use std::thread;

use crate::matrix::{BLOCK, Matrix};

/// For each row, its product with each of the vectors.
pub fn product(matrix: &Matrix, vectors: &[f32]) -> Vec<f32> {
    let batch = vectors.len() / matrix.columns;
    let blocks = matrix.columns / BLOCK;
    let share = matrix.rows.div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let mut y = vec![0.0; matrix.rows * batch];
    thread::scope(|scope| {
        for (first, y) in (0..).step_by(share).zip(y.chunks_mut(share * batch)) {
            scope.spawn(move || {
                for (row, y) in (first..).zip(y.chunks_mut(batch)) {
                    let row = Vec::from_iter((0..blocks).map(|b| matrix.block(row * blocks + b)));
                    for (y, x) in y.iter_mut().zip(vectors.chunks(matrix.columns)) {
                        *y = dot(&row, x);
                    }
                }
            });
        }
    });
    y
}

/// Sums in a fixed order, so that every machine gets the same bits.
fn dot(row: &[[f32; BLOCK]], x: &[f32]) -> f32 {
    let mut sums = [0.0; BLOCK];
    for (weights, x) in row.iter().zip(x.chunks_exact(BLOCK)) {
        for ((sum, weight), x) in sums.iter_mut().zip(weights).zip(x) {
            *sum += weight * x;
        }
    }
    sums.into_iter().map(f64::from).sum::<f64>() as f32
}
