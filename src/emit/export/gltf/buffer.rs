//! Embeds binary data, such as images and geometry, in a glTF document.

use std::ops::Range;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foldhash::HashMap;
use serde_json::{Value, json};

use super::document::{Document, each_member};

/// The binary data that is stored in the document itself.
pub(super) struct Buffer {
    bytes: Vec<u8>,
    /// The buffer's index in `buffers`, once it has been added. A GLB's own buffer is always first.
    index: Option<usize>,
    is_binary: bool,
    /// The offset and index of each view that can be reused, keyed by its length. This avoids
    /// adding the same bytes twice.
    views: HashMap<usize, Vec<(usize, usize)>>,
    /// The index of each shared image, keyed by the address of its bytes. The `Arc` keeps that
    /// address from being reused.
    images: HashMap<usize, (Arc<[u8]>, usize)>,
}

impl Buffer {
    /// Creates the buffer for `document`. `chunk` is the binary chunk of the GLB that the document
    /// was read from, and is kept only if the output is a GLB too.
    pub(super) fn new(document: &mut Document, is_binary: bool, chunk: Option<&[u8]>) -> Self {
        let (bytes, views, images) = Default::default();
        let mut buffer = Self { bytes, index: None, is_binary, views, images };
        let is_own =
            document.list("buffers").first().is_some_and(|first| first.get("uri").is_none());
        if let Some(chunk) = chunk.filter(|_| is_binary && is_own) {
            (buffer.bytes, buffer.index) = (chunk.to_vec(), Some(0));
            let images =
                document.list("images").iter().filter_map(|image| image["bufferView"].as_u64());
            for index in Vec::from_iter(images.map(|index| index as usize)) {
                let Some(view) = document.list("bufferViews").get(index) else { continue };
                let [owner, start, length] = ["buffer", "byteOffset", "byteLength"]
                    .map(|key| view[key].as_u64().unwrap_or(0) as usize);
                buffer
                    .views
                    .entry(length)
                    .or_default()
                    .extend((owner == 0).then_some((start, index)));
            }
        }
        buffer
    }

    /// Moves the buffers and images in `data:` URIs into the binary chunk, if the output is a GLB.
    pub(super) fn absorb(&mut self, document: &mut Document) {
        if !self.is_binary {
            return;
        }
        let has_data =
            |entry: &Value| entry["uri"].as_str().is_some_and(|uri| uri.starts_with("data:"));
        if document.list("buffers").iter().any(has_data) {
            self.index.get_or_insert_with(|| add_buffer(document, true));
            self.absorb_buffers(document);
        }
        for at in 0..document.list("images").len() {
            let is_portable =
                |bytes: &Vec<u8>| bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xff\xd8");
            let Some(bytes) = data_of(&document.list("images")[at]).filter(is_portable) else {
                continue;
            };
            let Value::Object(entry) = self.image(document, &bytes) else { continue };
            if let Value::Object(image) = &mut document.list("images")[at] {
                image.remove("uri");
                image.extend(entry);
            }
        }
    }

    fn absorb_buffers(&mut self, document: &mut Document) {
        // For each old buffer, the index of the buffer that now holds its bytes, and their offset.
        let mut new_locations = Vec::new();
        for buffer in std::mem::take(document.list("buffers")) {
            if let Some(bytes) = data_of(&buffer) {
                self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
                new_locations.push((0, self.bytes.len() as u64));
                self.bytes.extend(bytes);
            } else {
                new_locations.push((document.list("buffers").len(), 0));
                document.list("buffers").push(buffer);
            }
        }
        document.list("buffers")[0]["byteLength"] = self.bytes.len().into();
        document.list("bufferViews").iter_mut().for_each(|view| relocate(view, &new_locations));
    }

    /// Returns the index in `images` of an image that many materials may use, adding it if it is
    /// new.
    pub(super) fn shared_image(&mut self, document: &mut Document, bytes: &Arc<[u8]>) -> usize {
        let address = bytes.as_ptr().addr();
        if let Some((_, index)) = self.images.get(&address) {
            return *index;
        }
        let entry = self.image(document, bytes);
        let index = document.share("images", entry);
        self.images.insert(address, (Arc::clone(bytes), index));
        index
    }

    /// Embeds a PNG or JPEG image, and returns an entry of `images` for it.
    pub(super) fn image(&mut self, document: &mut Document, bytes: &[u8]) -> Value {
        let kind = if bytes.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
        match self.is_binary {
            true => json!({ "bufferView": self.view(document, bytes, None), "mimeType": kind }),
            false => json!({ "uri": data_uri(kind, bytes) }),
        }
    }

    /// Adds a view of `bytes`, or reuses one, and returns its index. `target` is the OpenGL
    /// constant for the kind of data.
    pub(super) fn view(
        &mut self,
        document: &mut Document,
        bytes: &[u8],
        target: Option<u32>,
    ) -> usize {
        let same_length = self.views.entry(bytes.len()).or_default();
        let holds =
            |start: usize| self.bytes.get(start..).is_some_and(|rest| rest.starts_with(bytes));
        if let Some(&(_, index)) =
            same_length.iter().find(|(start, _)| target.is_none() && holds(*start))
        {
            return index;
        }
        let owner = *self.index.get_or_insert_with(|| add_buffer(document, self.is_binary));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        document.list("buffers")[owner]["byteLength"] = self.bytes.len().into();
        let mut view = json!({ "buffer": owner, "byteOffset": start, "byteLength": bytes.len() });
        let index = document.list("bufferViews").len();
        match target {
            Some(target) => view["target"] = target.into(),
            None => same_length.push((start, index)),
        }
        document.list("bufferViews").push(view);
        index
    }

    /// Removes the bytes of the view of a dropped image, unless something else uses them.
    pub(super) fn remove_view(&mut self, document: &mut Document, index: usize) {
        let Some(owner) = self.index else { return };
        let Some(range) =
            document.list("bufferViews").get(index).and_then(|view| range_in(owner, view))
        else {
            return;
        };
        let mut others =
            document.list("bufferViews").iter().enumerate().filter(|(other, _)| *other != index);
        let overlaps = |other: Range<usize>| other.start < range.end && range.start < other.end;
        if others.any(|(_, view)| range_in(owner, view).is_some_and(overlaps))
            || redirect_view(document, index, index) > 0
            || range.end > self.bytes.len()
        {
            return;
        }
        // An unknown extension may refer to views by index, so only an image's view can safely be
        // moved into the gap.
        let last = document.list("bufferViews").len() - 1;
        let is_image = document.list("images").iter().any(|image| image["bufferView"] == last);
        let kept = if is_image || index == last {
            document.list("bufferViews").swap_remove(index);
            redirect_view(document, last, index);
            0
        } else {
            document.list("bufferViews")[index]["byteLength"] = 1.into();
            1
        };
        // The data after the cut must stay aligned to four bytes.
        let length = range.len().saturating_sub(kept) / 4 * 4;
        self.bytes[range.clone()].fill(0);
        self.bytes.drain(range.end - length..range.end);
        document.list("buffers")[owner]["byteLength"] = self.bytes.len().into();
        let move_up = |part: &mut Value| {
            if let Some(own) = range_in(owner, part).filter(|own| own.start >= range.end) {
                part["byteOffset"] = (own.start - length).into();
            }
        };
        for view in document.list("bufferViews") {
            move_up(view);
            each_member(view, &mut |_, inner| move_up(inner));
        }
    }

    /// Returns the bytes of the binary chunk for a GLB. Otherwise, stores them in the document as a
    /// `data:` URI.
    pub(super) fn finish(self, document: &mut Document) -> Option<Vec<u8>> {
        let index = self.index?;
        if !self.is_binary {
            let uri = data_uri("application/octet-stream", &self.bytes);
            document.list("buffers")[index]["uri"] = uri.into();
        }
        self.is_binary.then_some(self.bytes)
    }
}

/// Returns the byte range of `view`, if it is a view of `buffer`.
fn range_in(buffer: usize, view: &Value) -> Option<Range<usize>> {
    let [start, length] =
        ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap_or(0) as usize);
    (view["buffer"] == buffer).then(|| start..start.saturating_add(length))
}

/// Changes every reference to the view `old` into `new`, and returns how many there were.
fn redirect_view(document: &mut Document, old: usize, new: usize) -> usize {
    let mut count = 0;
    document.each_member(&mut |key, value| {
        if key == "bufferView" && *value == old {
            (*value, count) = (new.into(), count + 1);
        }
    });
    count
}

fn add_buffer(document: &mut Document, is_first: bool) -> usize {
    let index = if is_first { 0 } else { document.list("buffers").len() };
    document.list("buffers").insert(index, json!({}));
    for view in document.list("bufferViews").iter_mut().filter(|_| is_first) {
        each_member(view, &mut |key, value| {
            if let ("buffer", Some(old)) = (key, value.as_u64()) {
                *value = old.saturating_add(1).into();
            }
        });
    }
    index
}

/// Points a view at the new location of its buffer's bytes. A compressed view has a second buffer
/// and offset in its extension, which are updated too.
fn relocate(view: &mut Value, new_locations: &[(usize, u64)]) {
    if let Some(&(buffer, start)) =
        view["buffer"].as_u64().and_then(|old| new_locations.get(old as usize))
    {
        view["byteOffset"] = start.saturating_add(view["byteOffset"].as_u64().unwrap_or(0)).into();
        view["buffer"] = buffer.into();
    }
    let extensions = view.get_mut("extensions").and_then(Value::as_object_mut);
    extensions.into_iter().flatten().for_each(|(_, inner)| relocate(inner, new_locations));
}

fn data_of(entry: &Value) -> Option<Vec<u8>> {
    let (_, text) = entry["uri"].as_str()?.strip_prefix("data:")?.split_once(";base64,")?;
    STANDARD.decode(text).ok()
}

fn data_uri(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", STANDARD.encode(bytes))
}
