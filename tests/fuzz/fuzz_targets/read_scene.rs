//! Holds the library to what it promises for any bytes in a scene.

#![no_main]

#[path = "../../properties/readers/mod.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    readers::check("a.scene", bytes);
});
