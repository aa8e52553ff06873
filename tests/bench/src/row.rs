//! Defines the rows of the printed table, and measures two programs alternately for a row.

use std::fmt;

use crate::Result;

/// The range in which a row's value should lie.
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    Between(f64, f64),
    None,
}

/// How a row's value compares with its target.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Met,
    Missed,
    /// The row has a value but no target.
    Shown,
    Skipped,
}

/// One line of the printed table: a measurement and its target.
pub struct Row {
    what: String,
    /// This text says what was measured, or why nothing was.
    figures: String,
    judged: Option<(f64, Target)>,
}

impl Row {
    pub fn new(what: &str, figures: String, value: f64, target: Target) -> Self {
        Self { what: what.into(), figures, judged: Some((value, target)) }
    }

    pub fn skipped(what: &str, why: &str) -> Self {
        Self { what: what.into(), figures: format!("skipped: {why}"), judged: None }
    }

    pub fn without(what: &str, program: &str) -> Self {
        Self::skipped(what, &format!("`{program}` is not installed, or not on the PATH"))
    }

    pub fn outcome(&self) -> Outcome {
        let is_met = match self.judged {
            None => return Outcome::Skipped,
            Some((_, Target::None)) => return Outcome::Shown,
            Some((value, Target::AtLeast(least))) => value >= least,
            Some((value, Target::AtMost(most))) => value <= most,
            Some((value, Target::Between(least, most))) => (least..=most).contains(&value),
        };
        if is_met { Outcome::Met } else { Outcome::Missed }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "  {:<44} {}", self.what, self.figures)?;
        let Some((value, target)) = &self.judged else { return Ok(()) };
        let words = match target {
            Target::AtLeast(least) => format!("at least {least:.2}"),
            Target::AtMost(most) => format!("at most {most:.2}"),
            Target::Between(least, most) => format!("{least} to {most}"),
            Target::None => return write!(out, ": {value:.3}"),
        };
        let outcome = if self.outcome() == Outcome::Met { "met" } else { "MISSED" };
        write!(out, ": {value:.3}, {outcome} ({words})")
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The medians of vklab's figure and of a peer's, over rounds in which each ran once.
pub struct Pair {
    pub ours: f64,
    pub theirs: f64,
    /// This is the median of the ratio of ours to theirs within a round, so that a change in the
    /// machine's speed affects both sides.
    pub ratio: f64,
}

pub fn measure_alternately(
    rounds: usize,
    mut ours: impl FnMut() -> Result<f64>,
    mut theirs: impl FnMut() -> Result<f64>,
) -> Result<Pair> {
    let rounds = (0..rounds).map(|_| Ok((ours()?, theirs()?))).collect::<Result<Vec<_>>>()?;
    // vkpeak reports a test that failed as 0.
    if let Some(round) = rounds.iter().find(|it| !(it.0 / it.1).is_normal()) {
        return Err(format!("a round measured nothing: {round:?}").into());
    }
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
