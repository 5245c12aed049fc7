//! Holds the library to what it promises for any bytes in a skeleton.

#![no_main]

#[path = "../../properties/readers/mod.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    readers::check("a.skeleton", bytes);
});
