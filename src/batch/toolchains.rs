//! Noticing that a compiler or an interpreter is not the one that a result was made with.

use std::collections::HashMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::language::Language;
use crate::spec::Spec;
use crate::submission::{Content, Submission};
use crate::toolchain::{Installed, cache};

/// The tools that could have had a part in one grading.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolchainId {
    /// `None` where the submission may use any of them, as a Makefile may.
    language: Option<Language>,
    /// A hash of each tool.
    tools: Vec<String>,
}

/// This machine's tools. Those of a language are looked for once, when they are first needed.
pub struct Toolchains<'a> {
    spec: &'a Spec,
    found: HashMap<Option<Language>, OnceLock<Vec<String>>>,
}

impl<'a> Toolchains<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let languages = Language::ALL.iter().copied().map(Some).chain([None]);
        let found = languages.map(|one| (one, OnceLock::new())).collect();
        Self { spec, found }
    }

    pub fn id_for(&self, submission: &Submission) -> ToolchainId {
        let language = match *submission.content {
            Content::Sources(language, _) if submission.programs.is_empty() => Some(language),
            _ => None,
        };
        let tools = self.tools(language).to_vec();
        ToolchainId { language, tools }
    }

    /// Whether a build would now use a tool that `old` lacks. One that is merely gone changes
    /// nothing, so a batch can be run again on a machine with no compiler.
    pub fn differ_from(&self, old: &ToolchainId) -> bool {
        let tools = self.tools(old.language);
        tools.iter().any(|tool| !old.tools.contains(tool))
    }

    fn tools(&self, language: Option<Language>) -> &[String] {
        self.found[&language].get_or_init(|| match language {
            Some(language) => (language.identify_tools)(&self.spec.build),
            None => {
                let of_languages = Language::ALL.iter().flat_map(|&one| self.tools(Some(one)));
                of_languages.cloned().chain(self.commands()).collect()
            }
        })
    }

    /// Identifies the installed programs that the spec's own commands name. None of them is run.
    fn commands(&self) -> Vec<String> {
        let build = &self.spec.build;
        let commands = build.command.iter().chain(&build.run).map(String::as_str);
        let commands = commands.chain(self.spec.program_names());
        let words = commands.flat_map(|text| text.split([' ', '\n', ';', '&', '|', '(']));
        let installed = words.filter_map(Installed::find);
        Vec::from_iter(installed.map(|tool| cache::fingerprint(&[], [tool.path])))
    }
}
