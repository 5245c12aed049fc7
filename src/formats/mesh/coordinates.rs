//! Which submeshes have texture coordinates. It is noted while a mesh is read for its names.

/// The number by which a binary mesh marks an element of a vertex as texture coordinates.
pub(super) const COORDINATES: u16 = 7;

#[derive(Debug, Default)]
pub(crate) struct Coordinates {
    in_shared: bool,
    /// For each submesh, or `None` if it uses the shared vertices.
    in_own: Vec<Option<bool>>,
    is_reading_shared: bool,
}

impl Coordinates {
    pub(super) fn start_submesh(&mut self) {
        self.in_own.push(None);
    }

    /// Those that are not shared are the last submesh's own.
    pub(super) fn start_vertices(&mut self, are_shared: bool) {
        self.is_reading_shared = are_shared;
        if let Some(in_own) = self.in_own.last_mut().filter(|_| !are_shared) {
            in_own.get_or_insert(false);
        }
    }

    /// Takes note of one element of the vertices that are being read.
    pub(super) fn element(&mut self, meaning: u16) {
        let is_found = meaning == COORDINATES;
        match self.in_own.last_mut() {
            _ if self.is_reading_shared => self.in_shared |= is_found,
            Some(Some(in_own)) => *in_own |= is_found,
            _ => {}
        }
    }

    /// Whether each submesh has any.
    pub(crate) fn of_submeshes(&self) -> impl Iterator<Item = bool> {
        self.in_own.iter().map(|in_own| in_own.unwrap_or(self.in_shared))
    }
}
