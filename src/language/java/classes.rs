//! Which of a program's compiled classes starts it.

use anyhow::{Result, bail};
use cafebabe::{ClassFile, MethodAccessFlags, ParseOptions};
use itertools::Itertools;

use crate::files::File;

/// The difference between a class file's version and its Java release.
const VERSION_OF_JAVA_0: u16 = 44;

pub struct Class<'a> {
    pub file: &'a File,
    /// Its name with its package, such as `hw3.Main`.
    pub name: String,
    /// The Java release that it was compiled for.
    pub release: u16,
    has_main: bool,
    /// Whether its `main` is public and static and takes the arguments, as every Java accepts.
    pub has_classic_main: bool,
}

impl<'a> Class<'a> {
    pub fn parse(file: &'a File) -> Option<ClassFile<'a>> {
        let mut options = ParseOptions::default();
        cafebabe::parse_class_with_options(&file.bytes, options.parse_bytecode(false)).ok()
    }

    pub fn read(file: &'a File) -> Option<Self> {
        let class = Self::parse(file)?;
        let mains = || class.methods.iter().filter(|method| method.name == "main");
        let has_main = mains().any(|method| {
            !method.access_flags.contains(MethodAccessFlags::PRIVATE)
                && ["([Ljava/lang/String;)V", "()V"].contains(&&*method.descriptor.to_string())
        });
        let classic = MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC;
        let has_classic_main = mains()
            .any(|it| it.access_flags.contains(classic) && !it.descriptor.parameters.is_empty());
        Some(Self {
            has_classic_main,
            file,
            name: class.this_class.replace('/', "."),
            release: class.major_version.saturating_sub(VERSION_OF_JAVA_0),
            has_main,
        })
    }

    /// Where a class loader looks for it.
    pub fn path(&self) -> String {
        format!("{}.class", self.name.replace('.', "/"))
    }

    fn is_called(&self, name: &str) -> bool {
        let top_level = self.name.split('$').next().unwrap_or_default();
        top_level == name || top_level.rsplit('.').next() == Some(name)
    }
}

/// The class to run: the first of `preferred` that has a `main`, or the only one that has.
pub fn main_class(classes: &[Class], preferred: &[&str]) -> Result<Option<String>> {
    let mut mains: Vec<_> = classes.iter().filter(|class| class.has_main).collect();
    mains.sort_by_key(|class| (class.name.len(), &class.name));
    mains.dedup_by_key(|class| &class.name);
    let named = preferred
        .iter()
        .find_map(|name| mains.iter().find(|class| class.is_called(name)));
    match (named, &mains[..]) {
        (_, []) => Ok(None),
        (Some(class), _) | (None, [class]) => Ok(Some(class.name.clone())),
        (None, several) => {
            let names = several.iter().map(|class| &class.name).join(", ");
            bail!("it is unclear which class is the program: {names}")
        }
    }
}
