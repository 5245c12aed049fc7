//! Recognises a zip that `pack` wrote and that nobody has changed since, which is the only kind
//! that is safe to replace. Its comment holds a checksum of its members.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use flate2::Crc;
use zip::ZipArchive;
use zip::result::ZipResult;

#[derive(Default)]
pub(super) struct Checksum(Crc);

impl Checksum {
    /// Adds a member, given its name and the CRC-32 of its contents.
    pub(super) fn add(&mut self, name: &[u8], crc: u32) {
        self.0.update(name);
        self.0.update(&crc.to_le_bytes());
    }

    pub(super) fn comment(&self) -> String {
        format!("Checksum {:08x}. Packed by ogre-script", self.0.sum())
    }
}

pub(super) fn is_unchanged_package(path: &Path) -> bool {
    let compare = || -> ZipResult<bool> {
        let mut zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let mut checksum = Checksum::default();
        for index in 0..zip.len() {
            let member = zip.by_index_raw(index)?;
            checksum.add(member.name_raw(), member.crc32());
        }
        Ok(zip.comment() == checksum.comment().as_bytes())
    };
    compare().unwrap_or(false)
}
