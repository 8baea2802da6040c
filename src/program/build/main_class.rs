//! Finds the Java class to start, whatever its name and package.

use crate::program::source::Source;
use crate::text::messages::{Message, message};
use cafebabe::attributes::AttributeData;
use cafebabe::constant_pool::ConstantPoolItem;
use cafebabe::{ClassFile, MethodAccessFlags};
use std::collections::HashSet;
use std::path::Path;

/// The class with a `main` method, read from the compiled classes.
pub fn main_class(source: &Source, classes: &Path) -> Result<String, Message> {
    let files = walkdir::WalkDir::new(classes).into_iter().flatten();
    let class_files = Vec::from_iter(files.filter_map(|entry| std::fs::read(entry.path()).ok()));
    let mut options = cafebabe::ParseOptions::default();
    options.parse_bytecode(false);
    let parse = |bytes| cafebabe::parse_class_with_options(Vec::as_slice(bytes), &options).ok();
    let parsed = Vec::from_iter(class_files.iter().filter_map(parse));
    let used: HashSet<String> = parsed.iter().flat_map(others_used_by).collect();
    let candidates = parsed.iter().filter_map(launchable);
    let rank = |Launchable { class, file, is_classic }: &Launchable| {
        let is_in_start = source.layout.start.as_ref().is_some_and(|start| Path::new(start).ends_with(file));
        let simple = class.rsplit('.').next().unwrap_or(class);
        let has_own_file =
            source.files.keys().any(|file| Path::new(file).file_stem().is_some_and(|stem| stem == simple));
        (
            Some(class) == source.entry.as_ref(),
            is_in_start,
            *is_classic,
            simple == "Main",
            has_own_file,
            !simple.contains('$'),
            !used.contains(class),
        )
    };
    let mut ranked: Vec<_> = candidates.map(|candidate| (rank(&candidate), candidate.class)).collect();
    ranked.sort();
    match &ranked[..] {
        [] => Err(message!("build-no-main-class")),
        [.., (next, one), (best, other)] if next == best => {
            Err(message!("build-two-main-classes", one = one, other = other))
        }
        [.., (_, class)] => Ok(class.clone()),
    }
}

/// A class with a `main` method.
struct Launchable {
    class: String,
    /// The name of the class's source file.
    file: String,
    /// The class has `public static void main(String[])`, which every version of Java can start.
    is_classic: bool,
}

/// The classes that `class` refers to, apart from itself and those nested in the same outermost class.
fn others_used_by<'a>(class: &'a ClassFile<'a>) -> Vec<String> {
    let outermost = |name: &str| name.split('$').next().map(str::to_owned);
    let other = |item| match item {
        ConstantPoolItem::ClassInfo(name) if outermost(&name) != outermost(&class.this_class) => {
            Some(name.replace('/', "."))
        }
        _ => None,
    };
    class.constantpool_iter().filter_map(other).collect()
}

fn launchable(class: &ClassFile) -> Option<Launchable> {
    const JAVA_25: u16 = 69;
    let mains = || class.methods.iter().filter(|method| method.name == "main");
    let is_classic = mains().any(|method| {
        method.access_flags.contains(MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC)
            && method.descriptor.to_string() == "([Ljava/lang/String;)V"
    });
    let is_modern = class.major_version >= JAVA_25 && mains().next().is_some();
    let file = source_file_of(class);
    let class = class.this_class.to_string().replace('/', ".");
    (is_classic || is_modern).then(|| Launchable { class, file: file.unwrap_or_default(), is_classic })
}

pub fn source_file_of(class: &ClassFile) -> Option<String> {
    class.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::SourceFile(file) => Some(file.to_string()),
        _ => None,
    })
}

/// The classes in one package's folder that were compiled from `file`, except anonymous and local ones. The
/// class with the file's name comes first.
pub fn classes_from(package: &Path, file: &str) -> Vec<String> {
    let mut options = cafebabe::ParseOptions::default();
    options.parse_bytecode(false);
    let name_if_from_file = |entry: std::fs::DirEntry| {
        let bytes = std::fs::read(entry.path()).ok()?;
        let class = cafebabe::parse_class_with_options(&bytes, &options).ok()?;
        let is_named = !class.this_class.split('$').skip(1).any(|part| part.starts_with(char::is_numeric));
        (is_named && source_file_of(&class)? == file).then(|| class.this_class.replace('/', "."))
    };
    let mut classes =
        Vec::from_iter(package.read_dir().into_iter().flatten().flatten().filter_map(name_if_from_file));
    classes.sort_by_key(|class| (class.rsplit('.').next() != file.strip_suffix(".java"), class.clone()));
    classes
}
