//! What a program or a shared library asks of the dynamic loader, read from its ELF tables.

use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader, Sym};
use object::{LittleEndian as LE, Result};

/// A number in the file, with the offset at which it can be changed.
#[derive(Clone, Copy)]
pub struct Field {
    pub offset: usize,
    pub value: u32,
}

/// A version that a library must have, such as `GLIBC_2.38` in `libm.so.6`.
pub struct NeededVersion {
    pub library: String,
    pub name: String,
    /// Each import that belongs to this version has this index.
    pub index: u32,
    /// The place of `name` in the table of strings.
    pub name_field: Field,
    pub hash_field: Field,
}

/// A function or variable that a library must provide.
pub struct Import {
    pub name: String,
    /// The program starts without a weak import, and tests for it before each use.
    pub is_weak: bool,
    /// The place of `name` in the table of strings.
    pub name_field: Field,
    /// The index of its version. This field has two bytes, and the others four.
    pub version_field: Field,
}

/// A function or variable that the file provides, in one of its versions.
pub struct Export {
    pub name: String,
    pub version: String,
}

/// All that ties one file to the machine on which it runs.
#[derive(Default)]
pub struct Linkage {
    pub is_x86_64: bool,
    /// A program names its dynamic loader, and a library has none.
    pub loader: Option<String>,
    pub libraries: Vec<String>,
    pub versions: Vec<NeededVersion>,
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// Describes a field that the parser has borrowed from `file`.
fn field<T>(file: &[u8], borrowed: &T, value: u32) -> Field {
    Field { offset: std::ptr::from_ref(borrowed).addr() - file.as_ptr().addr(), value }
}

impl Linkage {
    /// Reads a 64-bit, little-endian ELF file.
    pub fn read(file: &[u8]) -> Result<Self> {
        let header = FileHeader64::<LE>::parse(file)?;
        let sections = header.sections(header.endian()?, file)?;
        let mut linkage =
            Self { is_x86_64: header.e_machine(LE) == elf::EM_X86_64, ..Self::default() };
        for segment in header.program_headers(LE, file)? {
            linkage.loader = linkage.loader.or(segment.interpreter(LE, file)?.map(text));
        }
        let dynamic = sections.dynamic_table(LE, file)?;
        for entry in dynamic.iter().filter(|entry| entry.tag == elf::DT_NEEDED) {
            linkage.libraries.push(text(dynamic.string(entry)?));
        }

        if let Some((mut libraries, strings)) = sections.gnu_verneed(LE, file)? {
            let strings = sections.strings(LE, file, strings)?;
            while let Some((library, mut versions)) = libraries.next()? {
                while let Some(version) = versions.next()? {
                    linkage.versions.push(NeededVersion {
                        library: text(library.file(LE, strings)?),
                        name: text(version.name(LE, strings)?),
                        index: version.vna_other(LE).index().0.into(),
                        name_field: field(file, &version.vna_name, version.vna_name.get(LE)),
                        hash_field: field(file, &version.vna_hash, version.vna_hash.get(LE)),
                    });
                }
            }
        }

        let Some((indexes, _)) = sections.gnu_versym(LE, file)? else { return Ok(linkage) };
        let versions = sections.versions(LE, file)?.unwrap_or_default();
        let symbols = sections.symbols(LE, file, elf::SHT_DYNSYM)?;
        for (symbol, stored_index) in symbols.iter().zip(indexes) {
            let index = stored_index.0.get(LE).index();
            let Some(version) = versions.version(index)? else { continue };
            let name = text(symbols.symbol_name(LE, symbol)?);
            if version.file().is_some() {
                linkage.imports.push(Import {
                    name,
                    is_weak: symbol.is_weak(),
                    name_field: field(file, &symbol.st_name, symbol.st_name(LE)),
                    version_field: field(file, stored_index, index.0.into()),
                });
            } else {
                linkage.exports.push(Export { name, version: text(version.name()) });
            }
        }
        Ok(linkage)
    }

    pub fn imports_of(&self, version: &NeededVersion) -> impl Iterator<Item = &Import> {
        self.imports.iter().filter(|import| import.version_field.value == version.index)
    }
}
