//! The files that people bring: listing folders and zips, and telling work from clutter.

pub mod clutter;
pub mod listing;
