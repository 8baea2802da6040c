//! Each job of a newcomer, a student and a teacher, done in a browser.

mod driver;
mod every_page;
mod staff;
mod student;
