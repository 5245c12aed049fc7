//! Holds the library to what it promises for any bytes at all.

#![no_main]

#[path = "../../properties/invariants/mod.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::check(bytes));
