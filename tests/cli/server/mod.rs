//! `grade serve`, on loopback. The people in these tests are made up.

mod access;
mod accounts;
mod api;
mod browser;
mod course_edits;
mod durability;
mod marking;
mod marks;
mod network;
mod queue;
mod secrets;
mod support;
