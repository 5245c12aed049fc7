//! Removes the textures, images, samplers and extensions that a change has left unused.

use std::collections::BTreeSet;

use serde_json::Value;

use super::document::{Document, each_member};

/// The textures and extensions that a document uses before a change. Anything that was already
/// unused is left alone.
pub(super) struct InUse {
    textures: BTreeSet<usize>,
    extensions: BTreeSet<String>,
}

impl InUse {
    pub(super) fn of(document: &mut Document) -> Self {
        let mut textures = BTreeSet::new();
        each_texture_index(document, &mut |index| _ = textures.insert(*index));
        Self { textures, extensions: extensions(document) }
    }

    /// Removes everything from `document` that was in use before, and no longer is.
    pub(super) fn prune(self, document: &mut Document) {
        let unused = &self.textures - &Self::of(document).textures;
        // A top-level extension may refer to images by index in a way that we cannot update.
        let knows_images = !document.has_extension_about("image");
        let before = ["source", "sampler"].map(|key| referred_to(document, key));
        let dropped_before = drop_entries(document, "textures", unused);
        each_texture_index(document, &mut |index| *index -= dropped_before(*index));

        let lists = [("source", "images"), ("sampler", "samplers")];
        for ((key, list), before) in lists.into_iter().zip(before) {
            if list == "samplers" || knows_images {
                let unused = &before - &referred_to(document, key);
                let dropped_before = drop_entries(document, list, unused);
                each_in_textures(document, key, &mut |index| *index -= dropped_before(*index));
            }
        }
        let unused = &self.extensions - &extensions(document);
        for list in ["extensionsUsed", "extensionsRequired"] {
            document
                .list(list)
                .retain(|name| name.as_str().is_none_or(|name| !unused.contains(name)));
        }
    }
}

fn extensions(document: &mut Document) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    document.each_member(&mut |key, value| {
        if let ("extensions", Value::Object(extensions)) = (key, value) {
            names.extend(extensions.keys().cloned());
        }
    });
    names
}

fn edit_index(value: &mut Value, edit: &mut dyn FnMut(&mut usize)) {
    if let Some(mut index) = value.as_u64().map(|index| index as usize) {
        edit(&mut index);
        *value = index.into();
    }
}

/// Calls `edit` on each texture index in the document.
///
/// glTF refers to a texture with an object that has an `index`. Inside a material, no other object
/// has that key. Elsewhere, extensions store such an object under a key that ends in `Texture`.
fn each_texture_index(document: &mut Document, edit: &mut dyn FnMut(&mut usize)) {
    let mut materials = std::mem::take(document.list("materials"));
    for material in &mut materials {
        each_member(material, &mut |key, value| {
            if key == "index" {
                edit_index(value, edit);
            }
        });
    }
    document.each_member(&mut |key, value| {
        if (key.ends_with("Texture") || key == "texture")
            && let Some(index) = value.get_mut("index")
        {
            edit_index(index, edit);
        }
    });
    *document.list("materials") = materials;
}

/// Calls `edit` on each index that a texture has under the key `wanted`. The search is recursive,
/// because an extension can give a texture another image with its own `source`.
fn each_in_textures(document: &mut Document, wanted: &str, edit: &mut dyn FnMut(&mut usize)) {
    for texture in document.list("textures") {
        each_member(texture, &mut |key, value| {
            if key == wanted {
                edit_index(value, edit);
            }
        });
    }
}

fn referred_to(document: &mut Document, key: &str) -> BTreeSet<usize> {
    let mut indices = BTreeSet::new();
    each_in_textures(document, key, &mut |index| _ = indices.insert(*index));
    indices
}

/// Removes the `unused` entries from a list. Returns a function that gives the number of entries
/// that were removed before an index.
fn drop_entries(
    document: &mut Document,
    list: &'static str,
    unused: BTreeSet<usize>,
) -> impl Fn(usize) -> usize + use<> {
    let mut indices = 0..;
    document.list(list).retain(|_| indices.next().is_some_and(|index| !unused.contains(&index)));
    let unused = Vec::from_iter(unused);
    move |index| unused.partition_point(|&dropped| dropped < index)
}
