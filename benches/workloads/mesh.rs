//! Writes `.mesh` files, in every format, for the benchmark and the tests.

pub const VERSIONS: [&str; 7] = ["1.10", "1.20", "1.30", "1.40", "1.41", "1.8", "1.100"];

#[derive(Clone, Debug)]
pub struct Mesh {
    pub version: &'static str,
    pub is_big_endian: bool,
    /// The name of each submesh's material.
    pub materials: Vec<String>,
    /// The texture aliases of the first submesh.
    pub aliases: Vec<(String, String)>,
    pub skeleton: Option<String>,
    /// The names of the meshes for manual levels of detail. If this is empty, the mesh has one
    /// generated level.
    pub lod_meshes: Vec<String>,
    pub vertices: u32,
    /// The vertex index of each bone weight, in every submesh.
    pub weights: Vec<u32>,
    /// A number that is added to each chunk's stated length, to imitate exporters that get it
    /// wrong.
    pub length_error: u32,
}

impl Mesh {
    pub fn new(materials: &[&str]) -> Self {
        Self {
            version: "1.100",
            is_big_endian: false,
            materials: materials.iter().map(|&name| name.to_owned()).collect(),
            aliases: Vec::new(),
            skeleton: None,
            lod_meshes: Vec::new(),
            vertices: 3,
            weights: vec![0, 1, 2],
            length_error: 0,
        }
    }

    /// Returns the bytes of the file. It has every kind of chunk that its version allows, and ends
    /// with the bounds.
    pub fn bytes(&self) -> Vec<u8> {
        let mut parts = vec![vec![0]];
        parts.extend(self.materials.iter().zip(0..).map(|(name, index)| self.submesh(name, index)));
        parts.extend(self.skeleton.iter().map(|name| self.chunk(0x6000, &[line(name)])));
        parts.push(self.levels());
        parts.push(self.chunk(0xa000, &[self.chunk(0xa100, &[self.short(0), line("first")])]));
        if self.is_at_least("1.30") {
            parts.extend([self.edges(), self.poses(), self.animations()]);
        }
        parts.push(self.chunk(0x9000, &[zeros(28)]));
        let header = line(&format!("[MeshSerializer_v{}]", self.version));
        [self.short(0x1000), header, self.chunk(0x3000, &parts)].concat()
    }

    fn is_at_least(&self, version: &str) -> bool {
        let place = |version| VERSIONS.iter().position(|&known| known == version);
        place(self.version) >= place(version)
    }

    fn short(&self, number: u16) -> Vec<u8> {
        if self.is_big_endian { number.to_be_bytes() } else { number.to_le_bytes() }.to_vec()
    }

    fn long(&self, number: u32) -> Vec<u8> {
        if self.is_big_endian { number.to_be_bytes() } else { number.to_le_bytes() }.to_vec()
    }

    fn chunk(&self, id: u16, parts: &[Vec<u8>]) -> Vec<u8> {
        let body = parts.concat();
        let length = (body.len() as u32 + 6).wrapping_add(self.length_error);
        [self.short(id), self.long(length), body].concat()
    }

    fn one_triangle(&self) -> Vec<u8> {
        [self.long(3), vec![0], self.short(0), self.short(1), self.short(2)].concat()
    }

    fn positions(&self) -> Vec<u8> {
        zeros(12 * self.vertices as usize)
    }

    fn submesh(&self, material: &str, index: usize) -> Vec<u8> {
        let vertices = if self.is_at_least("1.30") {
            let element = [0, 2, 1, 0, 0].map(|number| self.short(number));
            let buffer = [self.short(0), self.short(12), self.chunk(0x5210, &[self.positions()])];
            [self.chunk(0x5100, &[self.chunk(0x5110, &element)]), self.chunk(0x5200, &buffer)]
        } else {
            [self.positions(), self.chunk(0x5300, &[self.short(3), self.positions()])]
        };
        let mut parts = vec![
            line(material),
            vec![0],
            self.one_triangle(),
            self.chunk(0x5000, &[self.long(self.vertices), vertices.concat()]),
            self.chunk(0x4010, &[self.short(4)]),
        ];
        parts.extend(
            self.weights.iter().map(|&vertex| self.chunk(0x4100, &[self.long(vertex), zeros(6)])),
        );
        let aliases = self.aliases.iter().filter(|_| index == 0);
        parts.extend(aliases.map(|(alias, image)| self.chunk(0x4200, &[line(alias), line(image)])));
        self.chunk(0x4000, &parts)
    }

    fn levels(&self) -> Vec<u8> {
        let strategy = if self.is_at_least("1.41") { line("Distance") } else { Vec::new() };
        let mut parts = vec![strategy, self.short(self.lod_meshes.len().max(1) as u16 + 1)];
        let (is_manual, submeshes) = (!self.lod_meshes.is_empty(), self.materials.len());
        if self.is_at_least("1.100") {
            let manual = self.lod_meshes.iter();
            parts.extend(manual.map(|name| self.chunk(0x8110, &[zeros(4), line(name)])));
            let indices = [self.long(3), zeros(4), vec![0xff; 4], vec![0], self.long(3), zeros(6)];
            let generated = self.chunk(0x8120, &[zeros(4), indices.concat().repeat(submeshes)]);
            parts.extend((!is_manual).then_some(generated));
        } else {
            let level = |body| self.chunk(0x8100, &[zeros(4), body]);
            parts.push(vec![is_manual.into()]);
            parts.extend(
                self.lod_meshes.iter().map(|name| level(self.chunk(0x8110, &[line(name)]))),
            );
            let generated = level(self.chunk(0x8120, &[self.one_triangle()]).repeat(submeshes));
            parts.extend((!is_manual).then_some(generated));
        }
        self.chunk(0x8000, &parts)
    }

    fn edges(&self) -> Vec<u8> {
        let (closed_flag, group_header) = if self.is_at_least("1.40") { (1, 12) } else { (0, 4) };
        let group = self.chunk(0xb110, &[zeros(group_header), self.long(1), zeros(25)]);
        let level = [zeros(3 + closed_flag), self.long(1), self.long(1), zeros(48), group];
        self.chunk(0xb000, &[self.chunk(0xb100, &level)])
    }

    fn normals_flag(&self) -> Vec<u8> {
        zeros(self.is_at_least("1.8").into())
    }

    fn poses(&self) -> Vec<u8> {
        let vertex = self.chunk(0xc111, &[zeros(16)]);
        let pose = [line("smile"), self.short(1), self.normals_flag(), vertex];
        self.chunk(0xc000, &[self.chunk(0xc100, &pose)])
    }

    fn animations(&self) -> Vec<u8> {
        let frame = self.chunk(0xd111, &[zeros(4), self.normals_flag(), self.positions()]);
        let track = self.chunk(0xd110, &[self.short(1), self.short(1), frame]);
        self.chunk(0xd000, &[self.chunk(0xd100, &[line("wave"), zeros(4), track])])
    }
}

fn line(text: &str) -> Vec<u8> {
    format!("{text}\n").into_bytes()
}

fn zeros(count: usize) -> Vec<u8> {
    vec![0; count]
}
