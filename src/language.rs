//! The languages that `grade` builds and reads by itself.

use std::path::Path;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

static GRAMMARS: LazyLock<[tree_sitter::Language; 4]> = LazyLock::new(|| {
    [
        tree_sitter_c::LANGUAGE.into(),
        tree_sitter_cpp::LANGUAGE.into(),
        tree_sitter_java::LANGUAGE.into(),
        tree_sitter_python::LANGUAGE.into(),
    ]
});

/// A programming language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    C,
    #[serde(alias = "c++")]
    Cpp,
    Java,
    Python,
}

impl Language {
    /// The language of a source or header file, by its extension in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" | "h" | "hpp" | "hh" | "hxx" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    pub fn grammar(self) -> &'static tree_sitter::Language {
        let [c, cpp, java, python] = &*GRAMMARS;
        match self {
            Self::C => c,
            Self::Cpp => cpp,
            Self::Java => java,
            Self::Python => python,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Java => "Java",
            Self::Python => "Python",
        }
    }
}
