//! Chooses which of a student's files to copy, and to where, before anything is written.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use arbitro_base::{Text, text};

use super::archive::{self, Budget, Failure, MAX_DEPTH, is_archive};
use super::dated::latest_upload;
use super::litter::{is_binary, is_document, without_litter};
use super::lms::TYPED_TEXT;
use super::node::{Blob, Body, Hazard, Node, split_extension};
use super::{UnpackError, listed, quoted};

const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 10_000;
/// Litter included, so that a virtual environment fits.
const MAX_ARCHIVE_ENTRIES: usize = 100_000;
const MAX_NESTING: usize = 4;
const MAX_NAME_BYTES: usize = 240;
const MAX_PATH_BYTES: usize = 1_000;

/// What one student's files and inner archives may take.
pub fn budget() -> Budget {
    Budget {
        bytes: MAX_BYTES,
        entries: MAX_ARCHIVE_ENTRIES,
    }
}

/// The contents of a folder to be written. No folder in it is empty.
pub type Folder = BTreeMap<String, Item>;

pub enum Item {
    File(Blob),
    Folder(Folder),
}

pub struct Selection {
    pub budget: Budget,
    /// What could not be opened.
    pub notes: Vec<Text>,
    /// The names of documents and binaries, which are not copied.
    pub set_aside: Vec<String>,
    files: usize,
    bytes: u64,
}

/// Where a node is within the submission.
#[derive(Clone, Default)]
struct Position {
    path: String,
    depth: usize,
    nesting: usize,
    /// Installed packages are kept as they are, archives and native code included.
    in_packages: bool,
}

impl Position {
    fn enter(&self, node: &Node) -> Position {
        Position {
            path: if self.depth == 0 {
                node.name.clone()
            } else {
                format!("{}/{}", self.path, node.name)
            },
            depth: self.depth + 1,
            nesting: self.nesting + usize::from(is_archive(node)),
            in_packages: self.in_packages || node.name == "node_modules",
        }
    }
}

impl Selection {
    /// The files to copy, with enclosing folders stripped. Refuses a submission that leaves none.
    pub fn of(nodes: &[Node]) -> Result<(Folder, Selection), UnpackError> {
        let mut selection = Selection {
            budget: budget(),
            notes: Vec::new(),
            set_aside: Vec::new(),
            files: 0,
            bytes: 0,
        };
        let mut root = selection.folder("", nodes.to_vec(), &Position::default())?;
        while root.len() == 1
            && let Some(Item::Folder(inner)) = root.values_mut().next()
        {
            root = std::mem::take(inner);
        }
        if root.is_empty() {
            return Err(UnpackError::Refused(selection.why_empty()));
        }
        Ok((root, selection))
    }

    fn folder(
        &mut self,
        name: &str,
        nodes: Vec<Node>,
        at: &Position,
    ) -> Result<Folder, UnpackError> {
        let mut folder = Folder::new();
        let mut archives = Vec::new();
        let mut nodes = without_litter(name, nodes);
        if let Some(latest) = latest_upload(&nodes).filter(|_| nodes.len() > 1).cloned() {
            let name = quoted(&latest.name);
            self.notes.push(text!(
                "De varias entregas con fecha se corrige la última, {name}.",
                "Of several dated uploads the latest is graded, {name}."
            ));
            nodes = vec![latest];
        }
        for node in nodes {
            let here = at.enter(&node);
            match &node.body {
                Body::Hazard(Hazard::Escaping) => return Err(hazardous(&node.name, Hazard::Escaping)),
                Body::Hazard(hazard) => return Err(hazardous(&here.path, *hazard)),
                _ if here.depth > MAX_DEPTH || here.path.len() > MAX_PATH_BYTES || node.name.len() > MAX_NAME_BYTES => {
                    return Err(hazardous(&here.path, Hazard::TooDeep));
                }
                _ if !is_plain_name(&node.name) => return Err(hazardous(&here.path, Hazard::Escaping)),
                Body::File(blob) if at.in_packages => self.keep(&mut folder, &node.name, blob, &here)?,
                Body::File(blob) if is_archive(&node) => archives.push((self.archive(&node, blob, &here)?, node)),
                Body::File(_) if node.name == TYPED_TEXT => self.notes.push(text!(
                    "El texto o el enlace escrito en el aula virtual no se corrige. El programa debe entregarse como archivo.",
                    "Text or a link typed into the LMS is not graded. The program must be handed in as a file."
                )),
                Body::File(_) if is_document(&node) || is_binary(&node) => self.set_aside.push(node.name),
                Body::File(blob) => self.keep(&mut folder, &node.name, blob, &here)?,
                Body::DiskFolder(_) | Body::ListedFolder(_) => {
                    let children = node.children().map_err(|error| failed(&here.path, error.into()))?;
                    let inner = self.folder(&node.name, children, &here)?;
                    add_folder(&mut folder, &node.name, inner);
                }
            }
        }
        for (contents, node) in archives {
            if repeats(&contents, &folder) {
                continue;
            }
            if contents.keys().any(|name| folder.contains_key(name)) {
                add_folder(&mut folder, node.stem().trim_start_matches('.'), contents);
            } else {
                folder.extend(contents);
            }
        }
        Ok(folder)
    }

    fn keep(
        &mut self,
        folder: &mut Folder,
        name: &str,
        blob: &Blob,
        at: &Position,
    ) -> Result<(), UnpackError> {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(blob.declared_size());
        if self.files > MAX_FILES {
            return Err(failed(&at.path, Failure::TooManyEntries));
        }
        if self.bytes > self.budget.bytes {
            return Err(failed(&at.path, Failure::TooBig));
        }
        folder.insert(free_name(folder, name), Item::File(blob.clone()));
        Ok(())
    }

    /// An archive that will not open is only noted, since the program may lie beside it.
    fn archive(&mut self, node: &Node, blob: &Blob, at: &Position) -> Result<Folder, UnpackError> {
        if at.nesting > MAX_NESTING {
            let path = quoted(&at.path);
            return Err(UnpackError::Refused(text!(
                "{path} anida más de {MAX_NESTING} archivos comprimidos. Hay que entregar un solo zip.",
                "{path} nests more than {MAX_NESTING} archives. One zip should be handed in."
            )));
        }
        match archive::list(node.stem(), blob, &mut self.budget) {
            Ok(nodes) => self.folder(node.stem(), nodes, at),
            Err(
                failure @ (Failure::Unreadable(_) | Failure::Unsupported(_) | Failure::NeedsTool),
            ) => {
                self.notes.push(describe(&at.path, &failure));
                Ok(Folder::new())
            }
            Err(failure) => Err(failed(&at.path, failure)),
        }
    }

    fn why_empty(self) -> Text {
        let names = listed(self.set_aside);
        let only = (!names.is_empty()).then(|| {
            text!(
                "La entrega no tiene código fuente, solo {names}. Hay que entregar el archivo del programa.",
                "The submission has no source code, only {names}. The program's own file should be handed in."
            )
        });
        self.notes
            .into_iter()
            .chain(only)
            .reduce(|all, next| all.then(&next))
            .unwrap_or_else(|| {
                text!(
                    "La entrega está vacía. Hay que entregar el archivo del programa.",
                    "The submission is empty. The program's file should be handed in."
                )
            })
    }
}

/// Whether joining `name` to a folder stays in that folder on this system.
fn is_plain_name(name: &str) -> bool {
    !name.contains('\0')
        && Path::new(name)
            .components()
            .eq([Component::Normal(name.as_ref())])
}

fn add_folder(parent: &mut Folder, name: &str, contents: Folder) {
    if !contents.is_empty() {
        let name = if is_plain_name(name) { name } else { "_" };
        parent.insert(free_name(parent, name), Item::Folder(contents));
    }
}

fn free_name(folder: &Folder, name: &str) -> String {
    let (stem, extension) = split_extension(name);
    let mut free = name.to_owned();
    let mut copy = 1;
    while folder.contains_key(&free) {
        copy += 1;
        free = format!("{stem}_{copy}{extension}");
    }
    free
}

/// Whether an archive only repeats what lies beside it, which would look like two programs.
fn repeats(archive: &Folder, beside: &Folder) -> bool {
    const LARGEST_COMPARED: u64 = 1 << 20;
    let is_repeated = |(name, item): (&String, &Item)| match (item, beside.get(name)) {
        (Item::File(a), Some(Item::File(b))) => {
            a.declared_size() < LARGEST_COMPARED
                && matches!((a.head(LARGEST_COMPARED), b.head(LARGEST_COMPARED)), (Ok(a), Ok(b)) if a == b)
        }
        (Item::Folder(a), Some(Item::Folder(b))) => repeats(a, b),
        (Item::Folder(wrapped), _) if archive.len() == 1 => repeats(wrapped, beside),
        _ => false,
    };
    archive.iter().all(is_repeated)
}

fn hazardous(path: &str, hazard: Hazard) -> UnpackError {
    let path = quoted(path);
    UnpackError::Refused(match hazard {
        Hazard::Link => text!(
            "{path} es un enlace, y los enlaces no se siguen. Hay que entregar el archivo mismo.",
            "{path} is a link, and links are not followed. The file itself should be handed in."
        ),
        Hazard::Special => text!(
            "{path} no es un archivo normal ni una carpeta. Hay que entregar el programa sin él.",
            "{path} is neither an ordinary file nor a folder. The program should be handed in without it."
        ),
        Hazard::Escaping => text!(
            "La ruta {path} sale de la carpeta de la entrega. Hay que comprimirla de nuevo desde su carpeta.",
            "The path {path} leads out of the submission's folder. It should be zipped again from its own folder."
        ),
        Hazard::TooDeep => text!(
            "La ruta {path} es demasiado larga o pasa de {MAX_DEPTH} carpetas. Hay que acortarla.",
            "The path {path} is too long, or more than {MAX_DEPTH} folders deep. It should be shortened."
        ),
    })
}

/// Blames a failure on the submission or on this machine.
pub fn failed(path: &str, failure: Failure) -> UnpackError {
    let message = describe(path, &failure);
    if matches!(failure, Failure::Scratch(_)) {
        UnpackError::Io(message)
    } else {
        UnpackError::Refused(message)
    }
}

pub fn describe(path: &str, failure: &Failure) -> Text {
    let path = quoted(path);
    match failure {
        Failure::Unreadable(error) => text!(
            "No se puede leer {path} ({error}): puede estar dañado o protegido. Hay que entregarlo de nuevo, sin contraseña.",
            "Cannot read {path} ({error}): it may be damaged or protected. It should be handed in again, with no password."
        ),
        Failure::Unsupported(format) => text!(
            "{path} está en formato {format}, que arbitro no abre. Hay que descomprimirlo o entregarlo como zip.",
            "{path} is in {format} format, which arbitro does not open. It should be unpacked, or handed in as a zip."
        ),
        Failure::NeedsTool => needs_tool(&path),
        Failure::TooBig => text!(
            "Con {path}, la entrega descomprimida pasa de {} MiB. Hay que entregar solo el programa.",
            "With {path}, the unpacked submission is over {} MiB. Only the program should be handed in.",
            MAX_BYTES >> 20
        ),
        Failure::TooManyEntries => text!(
            "Con {path}, la entrega pasa de {MAX_FILES} archivos. Hay que entregar solo el programa.",
            "With {path}, the submission is over {MAX_FILES} files. Only the program should be handed in."
        ),
        Failure::Scratch(error) => text!(
            "No se puede escribir {path} en la carpeta temporal: {error}. Libera espacio o cambia TMPDIR, y repite la orden.",
            "Cannot write {path} in the temporary folder: {error}. Free some space or set TMPDIR, and run the command again."
        ),
    }
}

pub fn needs_tool(path: &str) -> Text {
    text!(
        "{path} es un RAR, y para abrirlo hace falta `bsdtar`. Instala libarchive-tools y repite la orden.",
        "{path} is a RAR, and opening it takes `bsdtar`. Install libarchive-tools, and run the command again."
    )
}
