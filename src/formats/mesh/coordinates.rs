//! Tracks which submeshes have texture coordinates, while a mesh is read for its names.

use super::elements::UV;

#[derive(Debug, Default)]
pub(crate) struct Coordinates {
    in_shared: bool,
    /// Whether each submesh's own vertices have texture coordinates, or `None` if it uses the
    /// shared vertices.
    in_own: Vec<Option<bool>>,
    is_reading_shared: bool,
}

impl Coordinates {
    pub(super) fn start_submesh(&mut self) {
        self.in_own.push(None);
    }

    /// Starts a set of vertices. If they are not shared, they belong to the last submesh.
    pub(super) fn start_vertices(&mut self, are_shared: bool) {
        self.is_reading_shared = are_shared;
        if let Some(in_own) = self.in_own.last_mut().filter(|_| !are_shared) {
            in_own.get_or_insert(false);
        }
    }

    /// Records an element of the vertices that are being read.
    pub(super) fn element(&mut self, semantic: u16) {
        let is_found = semantic == UV;
        match self.in_own.last_mut() {
            _ if self.is_reading_shared => self.in_shared |= is_found,
            Some(Some(in_own)) => *in_own |= is_found,
            _ => {}
        }
    }

    /// Returns whether each submesh has texture coordinates.
    pub(crate) fn of_submeshes(&self) -> impl Iterator<Item = bool> {
        self.in_own.iter().map(|in_own| in_own.unwrap_or(self.in_shared))
    }
}
