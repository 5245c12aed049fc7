//! Holds the library to what it promises for any bytes in an image.

#![no_main]

#[path = "../../properties/readers/mod.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    readers::check(["a.png", "a.dds", "a.tga", "a.pvr", "a"][bytes.len() % 5], bytes);
});
