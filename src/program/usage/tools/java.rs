//! Reads what each method calls from the compiled classes.

use super::Resolved;
use crate::error::Result;
use crate::program::build::source_file_of;
use crate::program::source::names::file_of;
use crate::program::usage::{Place, Reference, Subject};
use cafebabe::attributes::AttributeData;
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{BootstrapArgument, NameAndType};
use cafebabe::{ClassFile, MethodInfo};
use std::collections::HashMap;

/// How many of a class's supertypes are followed.
const MAX_ANCESTORS: usize = 64;

/// The author's classes by their names, each with its file.
struct Classes<'a>(HashMap<&'a str, (&'a ClassFile<'a>, Place)>);

pub fn resolve(subject: &Subject) -> Result<Option<Resolved>> {
    let files = walkdir::WalkDir::new(&subject.program.folder).sort_by_file_name().into_iter().flatten();
    let files = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "class"));
    let contents = Vec::from_iter(files.filter_map(|file| std::fs::read(file.path()).ok()));
    let parsed = Option::<Vec<_>>::from_iter(contents.iter().map(|bytes| cafebabe::parse_class(bytes).ok()));
    let Some(parsed) = parsed.filter(|classes| !classes.is_empty()) else { return Ok(None) };
    let staged =
        HashMap::<&str, &String>::from_iter(subject.staged_files().map(|path| (file_of(path), path)));
    let own = Vec::from_iter(
        parsed
            .iter()
            .filter_map(|class| Some((class, subject.place(staged.get(&*source_file_of(class)?)?, 1)?))),
    );
    let classes =
        Classes(own.iter().map(|(class, file)| (&*class.this_class, (*class, file.clone()))).collect());
    let mut resolved = Resolved::default();
    for (class, file) in &own {
        let ancestors = classes.ancestors(&class.this_class);
        for method in &class.methods {
            let signature = format!("{}{}", method.name, method.descriptor);
            let node = format!("{}.{signature}", &*class.this_class);
            for ancestor in &ancestors {
                resolved.calls.add(&format!("any {ancestor}.{signature}"), &node, false, None);
            }
            classes.read_method(class, method, (&node, file), &mut resolved);
        }
    }
    Ok(Some(resolved))
}

impl<'a> Classes<'a> {
    /// The class itself and its supertypes. A library's type is included, but its own supertypes are not.
    fn ancestors(&self, class: &'a str) -> Vec<&'a str> {
        let (mut found, mut next) = (vec![class], 0);
        while let Some(name) = found.get(next).filter(|_| next < MAX_ANCESTORS) {
            if let Some((own, _)) = self.0.get(name) {
                found.extend(own.super_class.iter().chain(&own.interfaces).map(|parent| &**parent));
            }
            next += 1;
        }
        found
    }

    /// The author's class that declares a method, if any does.
    fn declarer(&self, class: &'a str, member: &NameAndType) -> Option<&'a str> {
        let is_called_method = |method: &MethodInfo| {
            method.name == member.name && method.descriptor.to_string() == member.descriptor
        };
        self.ancestors(class)
            .into_iter()
            .find(|name| self.0.get(name).is_some_and(|(own, _)| own.methods.iter().any(is_called_method)))
    }

    fn read_method(
        &self,
        class: &'a ClassFile,
        method: &'a MethodInfo,
        (caller, file): (&str, &Place),
        resolved: &mut Resolved,
    ) {
        let Some(code) = method.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::Code(code) => Some(code),
            _ => None,
        }) else {
            return;
        };
        let line_starts = HashMap::<usize, usize>::from_iter(
            code.attributes
                .iter()
                .flat_map(|attribute| match &attribute.data {
                    AttributeData::LineNumberTable(entries) => &entries[..],
                    _ => &[],
                })
                .map(|entry| (entry.start_pc.into(), entry.line_number.into())),
        );
        let mut place = file.clone();
        for (offset, opcode) in code.bytecode.iter().flat_map(|bytecode| &bytecode.opcodes) {
            place.line = line_starts.get(offset).copied().unwrap_or(place.line);
            let (owner, member, is_virtual) = match opcode {
                Opcode::Invokestatic(member) | Opcode::Invokespecial(member) | Opcode::Getstatic(member) => {
                    (&*member.class_name, &member.name_and_type, false)
                }
                Opcode::Invokevirtual(member) | Opcode::Invokeinterface(member, _) => {
                    (&*member.class_name, &member.name_and_type, true)
                }
                Opcode::Invokedynamic(site)
                    if let Some((owner, member)) = lambda_body(class, site.attr_index) =>
                {
                    let node = format!("{owner}.{}{}", member.name, member.descriptor);
                    resolved.calls.add(
                        &format!("any lambda {}", site.name_and_type.name),
                        &node,
                        false,
                        None,
                    );
                    (owner, member, false)
                }
                _ => continue,
            };
            let signature = format!("{}{}", member.name, member.descriptor);
            match self.declarer(owner, member) {
                Some(declarer) => {
                    resolved.calls.add(caller, &format!("{declarer}.{signature}"), true, Some(place.clone()))
                }
                None if self.0.contains_key(owner) && !member.descriptor.starts_with('(') => {}
                None => {
                    let library = self
                        .ancestors(owner)
                        .into_iter()
                        .find(|name| !self.0.contains_key(name))
                        .unwrap_or(owner)
                        .replace(['/', '$'], ".");
                    let names = [format!("{library}.{}", member.name), library];
                    resolved.references.extend(names.map(|name| Reference {
                        name: name.into(),
                        place: place.clone(),
                        is_sure: true,
                    }));
                }
            }
            if is_virtual {
                resolved.calls.add(caller, &format!("any {owner}.{signature}"), false, Some(place.clone()));
            }
            if matches!(opcode, Opcode::Invokeinterface(..)) {
                resolved.calls.add(
                    caller,
                    &format!("any lambda {}", member.name),
                    false,
                    Some(place.clone()),
                );
            }
        }
    }
}

/// The method that a lambda or a method reference stands for.
fn lambda_body<'a>(class: &'a ClassFile, index: u16) -> Option<(&'a str, &'a NameAndType<'a>)> {
    let bootstrap = class.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::BootstrapMethods(methods) => methods.get(usize::from(index)),
        _ => None,
    })?;
    match bootstrap.arguments.get(1).filter(|_| bootstrap.method.class_name.ends_with("LambdaMetafactory"))? {
        BootstrapArgument::MethodHandle(handle) => Some((&handle.class_name, &handle.member_ref)),
        _ => None,
    }
}
