//! Turns what compilers emit into the model.
//!
//! A reader for each format makes [`draft`]s. The rest is the same for all of them: a draft waits
//! for the class that it needs ([`arrival`]), its ivars are placed ([`placement`]), and once the
//! runtime lock is released its `+load` runs ([`announcement`]).

mod alignment;
mod announcement;
pub mod apple;
mod arrival;
mod categories;
mod draft;
pub mod gnustep2;
pub mod legacy;
mod placement;
mod reader;
mod records;
mod waiting;

pub use arrival::{LET_DUPLICATES_TAKE_OVER, add_alias, class_was_registered};
