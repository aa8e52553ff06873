//! The Taylor-Green vortex: an exact solution of the Navier-Stokes equations, which decays as it drifts.

use std::f64::consts::TAU;

use vklab_sdk::{Case, Result};

use crate::flow::Field;
use crate::series::{decay, sin_cos};

/// A periodic grid of vortices, whose state is known exactly at every step.
pub struct Vortex {
    period: f64,
    speed: f64,
    origin: [f64; 2],
    drift: [f64; 2],
}

impl Vortex {
    pub const OMEGA: f32 = 1.25;
    const VISCOSITY: f64 = (1.0 / Self::OMEGA as f64 - 0.5) / 3.0;

    /// The seed chooses its speed, origin and drift. The speeds shrink as the period grows, so that
    /// the flow stays the same and only the grid gets finer.
    pub fn new(case: &Case, period: usize) -> Result<Self> {
        let draws = case.random::<f32>("vortex", 5)?;
        let period = period as f64;
        let draw = |i: usize| f64::from(draws[i]);
        Ok(Self {
            period,
            speed: (1.0 + 0.1 * draw(0)) / period,
            origin: [1, 2].map(|i| draw(i) * period),
            drift: [3, 4].map(|i| 0.3 * draw(i) / period),
        })
    }

    /// The largest speed, without the drift.
    pub fn speed_after(&self, steps: usize) -> f64 {
        let k = TAU / self.period;
        self.speed * decay(2.0 * Self::VISCOSITY * k * k * steps as f64)
    }

    pub fn field(&self, width: usize, height: usize, steps: usize) -> Field {
        let waves = |axis: usize, cells: usize| {
            let origin = self.origin[axis] + self.drift[axis] * steps as f64;
            Vec::from_iter((0..cells).map(|at| sin_cos((at as f64 - origin) / self.period)))
        };
        let columns = waves(0, width);
        let rows = waves(1, height);
        let speed = self.speed_after(steps);
        let cell = |i: usize| {
            let (sin_x, cos_x) = columns[i % width];
            let (sin_y, cos_y) = rows[i / width];
            let u = [self.drift[0] + speed * sin_x * cos_y, self.drift[1] - speed * cos_x * sin_y];
            // On the lattice, the pressure is a third of the density.
            let pressure = speed * speed / 2.0 * (cos_x * cos_x - sin_y * sin_y);
            ((1.0 + 3.0 * pressure) as f32, u.map(|it| it as f32))
        };
        (0..width * height).map(cell).collect()
    }
}
