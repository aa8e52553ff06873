//! One line of the table, and taking its figures in turns.

use std::fmt;

use crate::Result;

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    Between(f64, f64),
    None,
}

pub struct Row {
    what: String,
    /// What was measured, or why nothing was.
    figures: String,
    judged: Option<(f64, Target)>,
}

impl Row {
    pub fn new(what: &str, figures: String, value: f64, target: Target) -> Self {
        Self { what: what.into(), figures, judged: Some((value, target)) }
    }

    pub fn without(what: &str, program: &str) -> Self {
        let figures = format!("skipped: `{program}` is not installed, or not on the PATH");
        Self { what: what.into(), figures, judged: None }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "  {:<44} {}", self.what, self.figures)?;
        let Some((value, target)) = &self.judged else { return Ok(()) };
        let (words, is_met) = match *target {
            Target::AtLeast(least) => (format!("at least {least:.2}"), *value >= least),
            Target::AtMost(most) => (format!("at most {most:.2}"), *value <= most),
            Target::Between(least, most) => {
                (format!("{least} to {most}"), (least..=most).contains(value))
            }
            Target::None => return write!(out, ": {value:.3}"),
        };
        write!(out, ": {value:.3}, {} ({words})", if is_met { "met" } else { "MISSED" })
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Medians over the rounds.
pub struct Pair {
    pub ours: f64,
    pub theirs: f64,
    /// Of ours to theirs within a round, so that a machine that changes its pace affects both.
    pub ratio: f64,
}

pub fn in_turns(
    rounds: usize,
    mut ours: impl FnMut() -> Result<f64>,
    mut theirs: impl FnMut() -> Result<f64>,
) -> Result<Pair> {
    let rounds = (0..rounds).map(|_| Ok((ours()?, theirs()?))).collect::<Result<Vec<_>>>()?;
    let of = |figure: fn(&(f64, f64)) -> f64| median(rounds.iter().map(figure));
    Ok(Pair { ours: of(|it| it.0), theirs: of(|it| it.1), ratio: of(|it| it.0 / it.1) })
}

impl Pair {
    /// `scale` turns a figure into the unit.
    pub fn row(&self, what: &str, (scale, unit): (f64, &str), target: Target) -> Row {
        let figures = format!("{:.2} against {:.2} {unit}", self.ours * scale, self.theirs * scale);
        Row::new(what, figures, self.ratio, target)
    }
}
