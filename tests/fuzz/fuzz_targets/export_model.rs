//! Holds the library to what it promises for any bytes in a mesh, a skeleton or a scene that is
//! read whole and exported.

#![no_main]

#[path = "../../properties/models/mod.rs"]
mod models;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    models::check(bytes);
});
