//! Decides which entries are students, and gives each student an id.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::Path;

use arbitro_base::{Phrase, Text, text};

use super::archive::{self, Budget, Failure, is_archive};
use super::enclosing::{Reading, Wrapper, is_class_word};
use super::litter::{is_binary, is_litter};
use super::lms::{self, LmsName};
use super::node::{Blob, Body, Hazard, Node, decode_name};
use super::{Class, Student, quoted};
use crate::store;

const CLASS_BUDGET: Budget = Budget {
    bytes: 16 << 30,
    entries: 2_000_000,
};
const MAX_WRAPPERS: usize = 8;

pub struct Roster<'a> {
    is_source: &'a dyn Fn(&Path) -> bool,
    /// The entries that were given as paths, which may be the files of one download.
    loose: Vec<(Node, String)>,
    candidates: Vec<Candidate>,
    skipped: Vec<Text>,
    notes: Vec<Text>,
    /// Why a class's download that lies in a folder cannot be read.
    damaged: Option<Text>,
}

struct Candidate {
    student: Student,
    /// Ever longer ids to fall back on while the id clashes, the next one last.
    longer_ids: Vec<String>,
}

/// Where a list of entries was found.
#[derive(Clone, Copy)]
struct Place<'a> {
    stem: &'a str,
    in_archive: bool,
    depth: usize,
}

impl<'a> Roster<'a> {
    pub fn new(is_source: &'a dyn Fn(&Path) -> bool) -> Roster<'a> {
        Roster {
            is_source,
            loose: Vec::new(),
            candidates: Vec::new(),
            skipped: Vec::new(),
            notes: Vec::new(),
            damaged: None,
        }
    }

    pub fn add_path(&mut self, path: &Path, single: bool, is_alone: bool) -> Result<(), Text> {
        let (node, parent) = named_node(path).map_err(|error| unopened(path, &error.into()))?;
        let is_bundle = node.is_folder() || is_archive(&node);
        // A class's own archive can fit Canvas's pattern, as `prog_2025_26_entregas.zip` does.
        let is_canvas_upload = !is_alone && !node.is_folder() && lms::canvas(&node.name).is_some();
        let has_lms_name = lms::moodle(&node.name)
            .or_else(|| lms::blackboard(&node.name))
            .is_some()
            || is_canvas_upload;
        if !single && let Some(reason) = not_coursework(&node) {
            self.skip(&node, reason);
        } else if single || !is_bundle || has_lms_name {
            self.loose.push((node, parent));
        } else {
            let entries = contents(&node).map_err(|failure| unopened(path, &failure))?;
            self.add_class(
                entries,
                Place {
                    stem: node.stem(),
                    in_archive: !node.is_folder(),
                    depth: 0,
                },
            );
        }
        Ok(())
    }

    fn add_class(&mut self, entries: Vec<Node>, place: Place) {
        let mut entries = self.possible_students(entries);
        let is_alone = entries.len() == 1;
        entries.retain(|entry| {
            let Some(inner) = self.class_within(entry, is_alone, place) else {
                return true;
            };
            let in_archive = place.in_archive || !entry.is_folder();
            self.add_class(
                inner,
                Place {
                    stem: entry.stem(),
                    in_archive,
                    depth: place.depth + 1,
                },
            );
            false
        });
        self.add_students(entries, std::iter::repeat(place.stem));
    }

    fn possible_students(&mut self, mut entries: Vec<Node>) -> Vec<Node> {
        entries.retain(|entry| {
            !is_litter(entry) || (lms::is_lms_name(&entry.name) && !is_sidecar(entry))
        });
        let sources = entries
            .iter()
            .filter(|entry| !entry.is_folder() && (self.is_source)(Path::new(&entry.name)));
        let source_stems: HashSet<String> =
            sources.map(|source| source.stem().to_owned()).collect();
        entries.retain(|entry| {
            let reason = if entry.name.starts_with('.')
                && !matches!(entry.body, Body::Hazard(Hazard::Escaping))
            {
                Some(Phrase(
                    "su nombre empieza por un punto",
                    "its name begins with a dot",
                ))
            } else if source_stems.contains(entry.stem()) && is_binary(entry) {
                Some(Phrase(
                    "es el compilado de otra entrada",
                    "it is the compiled form of another entry",
                ))
            } else {
                not_coursework(entry)
            };
            reason.inspect(|&reason| self.skip(entry, reason)).is_none()
        });
        entries
    }

    /// The entries of `entry` if they are students themselves: it is a wrapper, or one of several
    /// groups' downloads.
    fn class_within(&mut self, entry: &Node, is_alone: bool, place: Place) -> Option<Vec<Node>> {
        let is_cheap_to_list = entry.is_folder()
            || (entry.extension() == "zip" && matches!(entry.blob(), Some(Blob::Disk(_))));
        if place.depth >= MAX_WRAPPERS
            || lms::moodle(&entry.name)
                .or_else(|| lms::blackboard(&entry.name))
                .is_some()
            || !(is_cheap_to_list || (is_alone && is_archive(entry)))
        {
            return None;
        }
        // Until it proves to be a class, it may be one student's archive and gets no larger budget.
        let inner = match entry.blob() {
            Some(blob) => {
                match archive::list(entry.stem(), blob, &mut super::selection::budget()) {
                    Ok(inner) => inner,
                    Err(failure) => {
                        let holds_students =
                            archive::first_name(blob).is_some_and(|name| lms::is_lms_name(&name));
                        let is_class = holds_students || (is_alone && is_class_word(entry.stem()));
                        if is_class && matches!(failure, Failure::Unreadable(_)) {
                            self.damaged = Some(unopened(Path::new(&entry.name), &failure));
                        }
                        return None;
                    }
                }
            }
            None => entry.children().ok()?,
        };
        let visible: Vec<Node> = inner
            .iter()
            .filter(|node| !is_litter(node))
            .cloned()
            .collect();
        if (!is_alone && !is_class_word(entry.stem())) || lms::canvas(&entry.name).is_some() {
            let names = lms::names(&visible);
            let ids: HashSet<&str> = names
                .iter()
                .flatten()
                .map(|name| name.id.as_str())
                .collect();
            return (ids.len() > 1).then_some(inner);
        }
        let wrapper = Wrapper {
            name: entry.stem(),
            parent: place.stem,
            in_archive: place.in_archive,
            entries: &visible,
        };
        let reading = wrapper.reading(self.is_source);
        let name = quoted(&entry.name);
        match reading {
            Reading::LikelyClass => self.notes.push(text!(
                "Se ha tomado {name} por la carpeta de la clase. Si es una sola entrega, usa --single.",
                "{name} was taken for the class's folder. If it is one submission, use --single."
            )),
            Reading::LikelyStudent => self.notes.push(text!(
                "Se ha tomado {name} por un solo alumno. Si es la clase entera, indica su ruta.",
                "{name} was taken for one student. If it is the whole class, give its own path."
            )),
            Reading::Class | Reading::Student => {}
        }
        matches!(reading, Reading::Class | Reading::LikelyClass).then_some(inner)
    }

    fn add_students<'p>(&mut self, nodes: Vec<Node>, parents: impl Iterator<Item = &'p str>) {
        let names = lms::names(&nodes);
        let mut uploads: BTreeMap<String, Vec<(LmsName, Node)>> = BTreeMap::new();
        for ((node, parent), name) in nodes.into_iter().zip(parents).zip(names) {
            if let Some(name) = name {
                // Most students have one upload, and a vector would make room for four.
                uploads
                    .entry(name.id.clone())
                    .or_insert_with(|| Vec::with_capacity(1))
                    .push((name, node));
                continue;
            }
            let longer_ids = vec![format!("{parent}/{}", node.name), node.name.clone()];
            let id = node.stem().to_owned();
            let student = Student::new(id.clone(), id, vec![node]);
            self.candidates.push(Candidate {
                student,
                longer_ids,
            });
        }
        self.candidates.reserve(uploads.len());
        let students = uploads.into_values().filter_map(super::uploads::student);
        self.candidates.extend(students.map(|student| Candidate {
            student,
            longer_ids: Vec::new(),
        }));
    }

    fn skip(&mut self, node: &Node, reason: Phrase) {
        let name = quoted(&node.name);
        self.skipped.push(Text {
            es: format!("No se corrige {name}: {}.", reason.0),
            en: format!("{name} is not graded: {}.", reason.1),
        });
    }

    pub fn into_class(mut self) -> Result<Class, Text> {
        self.damaged.take().map_or(Ok(()), Err)?;
        let (loose, parents): (Vec<Node>, Vec<String>) =
            std::mem::take(&mut self.loose).into_iter().unzip();
        self.add_students(loose, parents.iter().map(String::as_str));
        while lengthen_clashing_ids(&mut self.candidates) {}
        let mut students: Vec<Student> = self
            .candidates
            .into_iter()
            .map(|candidate| candidate.student)
            .collect();
        let mut taken = HashSet::with_capacity(students.len());
        for student in &mut students {
            let wanted = student.id.clone();
            let mut copy = 1;
            while !taken.insert(student.id.clone()) {
                copy += 1;
                student.id = format!("{wanted} ({copy})");
            }
            if copy > 1 {
                let (first, other) = (quoted(&wanted), quoted(&student.id));
                self.notes.push(text!(
                    "Hay más de una entrega de {first}; otra se corrige como {other}. Quita la que sobre.",
                    "There is more than one submission for {first}; another is graded as {other}. Remove the spare one."
                ));
            }
        }
        students.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        Ok(Class {
            students,
            skipped: self.skipped,
            notes: self.notes,
        })
    }
}

/// Whether any id changed.
fn lengthen_clashing_ids(candidates: &mut [Candidate]) -> bool {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for candidate in candidates.iter() {
        *uses.entry(candidate.student.id.clone()).or_default() += 1;
    }
    let mut changed = false;
    for Candidate {
        student,
        longer_ids,
    } in candidates
    {
        if uses.get(&student.id).is_some_and(|&count| count > 1)
            && let Some(id) = longer_ids.pop()
        {
            student.name.clone_from(&id);
            student.id = id;
            changed = true;
        }
    }
    changed
}

/// A file that a system keeps beside another, under a name that holds the other's.
fn is_sidecar(node: &Node) -> bool {
    node.name.starts_with(['.', '~']) || node.name.ends_with("Zone.Identifier")
}

/// Why an entry of a class cannot be anybody's submission.
fn not_coursework(node: &Node) -> Option<Phrase> {
    const TEACHERS_EXTENSIONS: [&str; 10] = [
        "csv", "json", "jsonl", "lock", "ods", "tsv", "xls", "xlsx", "yaml", "yml",
    ];
    const TEACHERS_STEMS: [&str; 6] = [
        "enunciado",
        "leeme",
        "léeme",
        "license",
        "makefile",
        "readme",
    ];
    if matches!(node.body, Body::Hazard(Hazard::Escaping)) {
        Some(Phrase(
            "su ruta sale del archivo comprimido",
            "its path leads out of the archive",
        ))
    } else if lms::is_lms_name(&node.name) {
        None
    } else if holds_results(node) {
        Some(Phrase(
            "es una carpeta de resultados de arbitro",
            "it is a folder of arbitro's results",
        ))
    } else if !node.is_folder()
        && (TEACHERS_EXTENSIONS.contains(&node.extension().as_str())
            || TEACHERS_STEMS.contains(&node.stem().to_lowercase().as_str()))
    {
        Some(Phrase(
            "parece un archivo del profesor",
            "it looks like one of the teacher's files",
        ))
    } else {
        None
    }
}

fn holds_results(node: &Node) -> bool {
    match &node.body {
        Body::DiskFolder(path) => store::holds_results(path),
        Body::ListedFolder(entries) => entries.iter().any(|entry| entry.name == store::MARKER),
        Body::File(_) | Body::Hazard(_) => false,
    }
}

/// The node at a path that the teacher gave, links followed, and the name of its folder.
fn named_node(path: &Path) -> std::io::Result<(Node, String)> {
    let kind = fs::metadata(path)?.file_type();
    let whole = if path.file_name().is_some() {
        std::path::absolute(path)?
    } else {
        path.canonicalize()?
    };
    let name = |path: &Path| {
        decode_name(
            path.file_name()
                .unwrap_or(path.as_os_str())
                .as_encoded_bytes(),
        )
    };
    let parent = whole.parent().map(name).unwrap_or_default();
    Ok((Node::on_disk(name(&whole), whole, kind), parent))
}

/// The top level of a class's folder or archive.
pub fn entries_of(path: &Path) -> Result<Vec<Node>, Text> {
    let (node, _) = named_node(path).map_err(|error| unopened(path, &error.into()))?;
    contents(&node).map_err(|failure| unopened(path, &failure))
}

fn contents(node: &Node) -> Result<Vec<Node>, Failure> {
    match node.blob() {
        Some(blob) => archive::list(node.stem(), blob, &mut { CLASS_BUDGET }),
        None => Ok(node.children()?),
    }
}

fn unopened(path: &Path, failure: &Failure) -> Text {
    let path = quoted(&path.display().to_string());
    match failure {
        Failure::Unreadable(error) if error.kind() == std::io::ErrorKind::NotFound => {
            text!(
                "No existe {path}. Revisa la ruta.",
                "{path} does not exist. Check the path."
            )
        }
        Failure::Unreadable(error) => text!(
            "No se puede leer {path}: {error}. Si está incompleto o dañado, descárgalo de nuevo; si no, revisa sus permisos.",
            "Cannot read {path}: {error}. If it is cut short or damaged, download it again; if not, check its permissions."
        ),
        Failure::Unsupported(format) => text!(
            "{path} está en formato {format}, que arbitro no abre. Descomprímelo e indica la carpeta.",
            "{path} is in {format} format, which arbitro does not open. Unpack it and give the folder."
        ),
        Failure::NeedsTool => super::selection::needs_tool(&path),
        Failure::TooBig | Failure::TooManyEntries => text!(
            "{path} pasa de {} GiB o de {} entradas. Descomprímelo e indica la carpeta.",
            "{path} is over {} GiB or {} entries. Unpack it and give the folder.",
            CLASS_BUDGET.bytes >> 30,
            CLASS_BUDGET.entries
        ),
        Failure::Scratch(error) => text!(
            "No se puede descomprimir {path} en la carpeta temporal: {error}. Libera espacio o cambia TMPDIR.",
            "Cannot decompress {path} into the temporary folder: {error}. Free some space, or set TMPDIR."
        ),
    }
}
