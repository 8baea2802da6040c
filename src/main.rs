mod check;
mod problem;
mod error;
mod language;
mod sandbox;
mod store;
mod text;
fn main() {}
