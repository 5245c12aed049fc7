//! The graph of names.

mod unused;
