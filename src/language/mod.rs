//! The languages that `grade` builds and reads by itself. Each has a folder with a [`Profile`].

pub mod c;
pub mod driver;
pub mod java;
mod profile;
mod project;
pub mod python;
mod recipe;
pub mod syntax;
pub mod unit_tests;

use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use profile::Profile;
pub use project::{SourceFile, without_clashes};
pub use recipe::Recipe;

use crate::files::File;

macro_rules! languages {
    ($($(#[$attribute:meta])* $name:ident => $profile:path,)*) => {
        /// A programming language.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "lowercase")]
        pub enum Language { $($(#[$attribute])* $name,)* }

        impl Language {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }

        impl Deref for Language {
            type Target = Profile;

            fn deref(&self) -> &Profile {
                match self { $(Self::$name => &$profile,)* }
            }
        }
    };
}

languages! {
    C => c::C,
    #[serde(alias = "c++")]
    Cpp => c::CPP,
    Java => java::JAVA,
    Python => python::PYTHON,
}

impl Language {
    /// The language of a source or header file, by its extension in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        let has_it = |one: &Self| {
            one.extensions
                .iter()
                .chain(one.header_extensions)
                .any(|known| *known == extension)
        };
        Self::ALL.iter().copied().find(has_it)
    }

    /// The language that stands for all those that are built together with this one.
    pub fn family(self) -> Self {
        self.built_with.unwrap_or(self)
    }

    pub fn grammar(self) -> &'static tree_sitter::Language {
        static GRAMMARS: LazyLock<HashMap<Language, tree_sitter::Language>> = LazyLock::new(|| {
            Language::ALL
                .iter()
                .map(|&one| (one, (one.grammar)()))
                .collect()
        });
        &GRAMMARS[&self]
    }

    pub fn name(self) -> &'static str {
        self.name
    }
}

impl File {
    pub fn language(&self) -> Option<Language> {
        Language::of_path(Path::new(&self.path))
    }

    pub fn is_header(&self) -> bool {
        let extensions = self.language().map_or(&[][..], |it| it.header_extensions);
        extensions.contains(&self.extension().as_str())
    }
}

/// The source and header files among `files`.
pub fn code_in<'a>(files: impl IntoIterator<Item = &'a File>) -> impl Iterator<Item = &'a File> {
    files.into_iter().filter(|file| file.language().is_some())
}
