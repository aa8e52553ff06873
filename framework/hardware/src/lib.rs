//! `vklab hardware`: testing a real card within a limit on time. See `docs/hardware.md`.
//!
//! `lab_test` runs one lab, in as many turns as it needs. The checks are plain functions of what it
//! has gathered, so the folder can be written anew after each turn.

#![forbid(unsafe_code)]

mod card;
mod check;
mod cut;
pub mod effects;
mod folder;
mod lab_test;
pub mod limits;
mod outcome;
mod page;
mod privacy;
mod session;
mod summary;
mod timestamps;

pub use self::card::Card;
pub use self::check::{Check, Judgement, Kind};
pub use self::outcome::{Outcome, Verdict};
pub use self::session::{Request, test};
pub use self::summary::summary;
