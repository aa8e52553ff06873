//! What a case starts from, and the picture of what it becomes.

use vklab_sdk::{Case, Result};

/// The density and the velocity of each cell, row by row.
pub struct Field {
    pub density: Vec<f32>,
    pub velocity: Vec<[f32; 2]>,
}

impl FromIterator<(f32, [f32; 2])> for Field {
    fn from_iter<I: IntoIterator<Item = (f32, [f32; 2])>>(cells: I) -> Self {
        let (density, velocity) = cells.into_iter().unzip();
        Self { density, velocity }
    }
}

/// A fluid at the start of a case, with its obstacles.
pub struct Flow {
    pub width: usize,
    /// The rate of relaxation. The viscosity is (1 / omega - 1 / 2) / 3.
    pub omega: f32,
    pub start: Field,
    /// 1 in an obstacle, and 0 in the fluid.
    pub solid: Vec<u32>,
}

impl Flow {
    /// Makes a flow with no obstacle.
    pub fn open(width: usize, omega: f32, start: Field) -> Self {
        Self { width, omega, solid: vec![0; start.density.len()], start }
    }

    /// A thin fluid that starts at once past a tilted plate, which sheds vortices.
    pub fn plate(case: &Case, width: usize, height: usize) -> Result<Self> {
        let start = noise(case, width * height, 0.12, 0.0001)?;
        let in_plate = |i: usize| {
            let x = (i % width) as f32 / height as f32 - 0.4;
            let y = (i / width) as f32 / height as f32 - 0.5;
            (0.6 * x + 0.8 * y).abs() < 0.14 && (0.8 * x - 0.6 * y).abs() < 0.025
        };
        let solid = (0..width * height).map(|i| in_plate(i).into()).collect();
        Ok(Self { width, omega: 1.8, start, solid })
    }

    /// Noise between scattered obstacles, in which any misplaced population shows.
    pub fn porous(case: &Case, width: usize, height: usize) -> Result<Self> {
        let start = noise(case, width * height, 0.02, 0.05)?;
        let draws = case.random::<u32>("solid", width * height)?;
        let mut solid = Vec::from_iter(draws.iter().map(|draw| u32::from(draw % 16 == 0)));
        solid[0] = 0; // even the smallest grid has some fluid
        Ok(Self { width, omega: 1.6, start, solid })
    }

    pub fn height(&self) -> usize {
        self.solid.len() / self.width
    }

    /// The curl of a velocity in the top left corner, blank in obstacles. The few extreme cells at
    /// an obstacle's edge are clipped, or they would take most of the colours.
    pub fn vorticity(&self, velocity: &[f32], columns: usize, rows: usize) -> Vec<f32> {
        let width = self.width;
        let height = self.height();
        let u = |x, y, axis| velocity[2 * (y % height * width + x % width) + axis];
        let curl = |i: usize| {
            let x = i % columns;
            let y = i / columns;
            let dv_dx = u(x + 1, y, 1) - u(x + width - 1, y, 1);
            let du_dy = u(x, y + 1, 0) - u(x, y + height - 1, 0);
            if self.solid[y * width + x] == 0 { (dv_dx - du_dy) / 2.0 } else { f32::NAN }
        };
        let curls = Vec::from_iter((0..columns * rows).map(curl));
        let mut sizes = Vec::from_iter(curls.iter().map(|curl| curl.abs().max(0.0)));
        let limit = *sizes.select_nth_unstable_by(curls.len() * 98 / 100, f32::total_cmp).1;
        curls.iter().map(|curl| curl.clamp(-limit, limit)).collect()
    }
}

/// A wind along x, with seeded noise of this size in every value.
fn noise(case: &Case, cells: usize, wind: f32, size: f32) -> Result<Field> {
    let draws = case.random::<f32>("noise", 3 * cells)?;
    let cell = |draw: &[f32]| (1.0 + size * draw[0], [wind + size * draw[1], size * draw[2]]);
    Ok(draws.chunks(3).map(cell).collect())
}
