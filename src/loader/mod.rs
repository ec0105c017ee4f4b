//! Turns what compilers emit into the model.
//!
//! A reader for each format makes [`draft`]s. The rest is the same for all of them: a draft waits
//! for the class that it needs ([`arrival`]), its ivars are placed ([`placement`]), and once the
//! runtime lock is released its `+load` runs ([`announcement`]).
//!
//! Each file uses only those before it in this order: `records`, `class_name`, `alignment`,
//! `placement`, `draft`, `waiting`, `categories`, `announcement`, `arrival`, `reader`, `members`, and
//! the three formats.

mod alignment;
mod announcement;
pub mod apple;
mod arrival;
mod categories;
mod class_name;
mod draft;
pub mod gnustep2;
pub mod legacy;
mod members;
mod placement;
mod reader;
mod records;
mod waiting;

pub use arrival::{LET_DUPLICATES_TAKE_OVER, add_alias, class_was_registered};
