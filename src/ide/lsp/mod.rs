//! The language server. It only translates between the protocol and the `editor`.

mod capabilities;
mod client;
mod convert;
mod notifications;
mod positions;
mod publishing;
mod reading;
mod requests;
mod server;
mod state;
mod symbols;
mod uri;
mod watching;

pub(crate) use server::serve;
pub(crate) use uri::uri_of;
