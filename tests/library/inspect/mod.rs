//! Explaining and comparing.

mod comparing;
mod explaining;
