//! The commands that read stored results. They know a result only by the trait in `result.rs`.

mod advice;
pub mod compare;
mod games;
mod kinds;
pub mod merge;
mod model;
mod odds;
mod result;
pub mod show;
