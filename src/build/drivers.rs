//! Building a submission with a driver. A task that does not build is left out, and the rest are built again.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::programs::{NotBuilt, TargetBuild};
use super::{BuildOutcome, Builder};
use crate::files::File;
use crate::language::driver::{Call, DriverRequest, ProgramRole, Task};
use crate::language::syntax::definitions::{self, DefinitionKind};
use crate::language::syntax::{Tree, tree_of};
use crate::process::Sandbox;
use crate::spec::Spec;
use crate::submission::{Content, Submission};
use crate::toolchain::BuildRequest;

/// How alike two names must be for one to be offered in place of the other.
const NEAR_NAME: f64 = 0.8;

/// What to build a driver for.
pub struct DriverJob<'a> {
    pub tasks: Vec<Task>,
    pub test_files: Vec<File>,
    /// As in [`DriverRequest`].
    pub written_for: Option<&'a [File]>,
    /// The source files of the model solution, if the spec has one.
    pub solution: &'a [File],
    pub role: ProgramRole,
}

impl Builder {
    pub fn build_driver(
        &self,
        submission: &Submission,
        job: DriverJob,
        spec: &Spec,
        sandbox: &Sandbox,
    ) -> Result<TargetBuild> {
        let (mut tasks, test_files, solution) = (job.tasks, job.test_files, job.solution);
        let (language, target) = match &*submission.content {
            Content::Sources(language, target) => (language, target),
            Content::Nothing(why) => return Ok(BuildOutcome::failed(why, "").into()),
            _ => return Ok(TargetBuild::none(NotBuilt::NeedsSource)),
        };
        let mut languages = test_files.iter().filter_map(File::language);
        if let Some(other) = languages.find(|one| one != language) {
            let why = format!(
                "the tests are in {}, and the program is in {}",
                other.name(),
                language.name()
            );
            return Ok(TargetBuild::none(NotBuilt::Lacks(why)));
        }
        let mut target = target.clone();
        for file in test_files.iter().filter(|file| file.language().is_none()) {
            target.data.retain(|own| own.path != file.path);
            if file.extension() != "jar" {
                target.data.push(file.clone());
            }
        }
        // The tests' helpers come before a student's files of the same names, unless those are all.
        let mut sources = submission.sources.clone();
        let is_replaced = |file: &File| test_files.iter().any(|own| own.path == file.name());
        if job.written_for.is_none() && !sources.iter().all(is_replaced) {
            sources.retain(|file| !is_replaced(file));
            if is_replaced(&File::new(&target.main, [])) {
                target.main.clone_from(&sources[0].path);
            }
        }
        let program = BuildRequest {
            sources: &sources,
            target: &target,
            settings: &spec.build,
            limits: &spec.limits,
            sandbox,
            solution: &|| solution.to_vec(),
        };
        let toolchain = &*self.toolchains[language];
        let expected_files: Vec<String> = match solution {
            [] => spec.hand_in.files.clone(),
            files => files.iter().map(|file| file.name().to_owned()).collect(),
        };
        let mut refused = missing_names(
            &tasks,
            submission.sources.iter().chain(&target.added),
            solution,
        );
        loop {
            tasks.retain(|task| !refused.contains_key(task));
            if tasks.is_empty() && test_files.is_empty() {
                let none = TargetBuild::none(NotBuilt::Lacks("nothing can be run".into()));
                return Ok(TargetBuild { refused, ..none });
            }
            let request = DriverRequest {
                toolchain,
                program,
                tasks: &tasks.iter().collect::<Vec<_>>(),
                test_files: &test_files,
                written_for: job.written_for,
                expected_files: &expected_files,
                role: job.role,
            };
            let mut outcome = (language.driver.build)(&request)?;
            if let BuildOutcome::Failed(error) = &outcome {
                let blamed = (language.driver.blame)(&request, &error.output);
                let before = refused.len();
                for (number, why) in blamed {
                    if let Some(task) = tasks.get(number) {
                        refused.entry(task.clone()).or_insert(why);
                    }
                }
                if refused.len() > before {
                    continue;
                }
                // Without the driver, the compiler speaks only of the student's own lines.
                match toolchain.build(&program)? {
                    BuildOutcome::Failed(plain) if !plain.output.is_empty() => {
                        outcome = BuildOutcome::Failed(plain)
                    }
                    // The error may quote a hidden task, which only those cases may know of.
                    _ if has_hidden(spec, &tasks) => {
                        let why = format!("it does not build: {}", error.first_error());
                        return Ok(TargetBuild::none(NotBuilt::Lacks(why)));
                    }
                    _ => {}
                }
            }
            if let BuildOutcome::Built(built) = &mut outcome {
                let frameworks = request.frameworks().into_iter();
                built.startup_seconds = frameworks.map(|one| one.startup_seconds()).sum();
            }
            return Ok(TargetBuild {
                tasks,
                refused,
                ..self.finish(outcome, submission, spec, sandbox)?.into()
            });
        }
    }
}

/// Whether only hidden cases have one of `tasks`.
fn has_hidden(spec: &Spec, tasks: &[Task]) -> bool {
    let open = spec.cases.iter().filter(|case| !case.hidden);
    let open: HashSet<&Task> = open.flat_map(|case| &case.task).collect();
    tasks.iter().any(|task| !open.contains(task))
}

/// Finds the calls that need a function or class which the student did not write. The compiler
/// cannot be left to find those: it would take the library's `gcd`, `sum` or `Stack`.
fn missing_names<'a>(
    tasks: &[Task],
    sources: impl Iterator<Item = &'a File>,
    solution: &[File],
) -> HashMap<Task, String> {
    if !matches!(tasks.first(), Some(Task::Call(_))) {
        return HashMap::new();
    }
    let own: Vec<Tree> = sources.filter_map(tree_of).collect();
    let model: Vec<Tree> = solution.iter().filter_map(tree_of).collect();
    let required: HashMap<&str, DefinitionKind> = (model.iter().flat_map(definitions::of))
        .filter(|one| {
            one.head.ancestors().all(|outer| !is_body(outer.kind())) && one.owner.is_none()
        })
        .map(|one| (one.name.text(), one.kind))
        .collect();
    let defined: BTreeSet<&str> = own
        .iter()
        .flat_map(definitions::of)
        .map(|one| one.name.text())
        .collect();
    // A name outside all bodies may be defined in another way, as by `typedef` or `=`.
    let outer = own.iter().flat_map(|tree| {
        tree.walk(|node| {
            tree.has_errors() || !is_body(node.kind()) && !node.kind().contains("param")
        })
    });
    let possible: HashSet<&str> = outer
        .filter(|node| node.is_token())
        .map(|node| node.text())
        .collect();

    let missing = |call: &Call| {
        let is_only_call =
            solution.is_empty() && call.names().filter(|one| one.is_called()).count() == 1;
        let mut names = call.names().filter(|one| {
            one.is_bare() && !defined.contains(one.name) && !possible.contains(one.name)
        });
        let (name, kind) = names.find_map(|one| match required.get(one.name) {
            Some(DefinitionKind::Class) => Some((one.name, "class")),
            Some(DefinitionKind::Function | DefinitionKind::Lambda) if one.is_called() => {
                Some((one.name, "function"))
            }
            None if is_only_call && one.is_called() && one.name != "grade_array" => {
                Some((one.name, "function or class"))
            }
            _ => None,
        })?;
        let likeness =
            |other: &&&str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
        let unexpected = defined
            .iter()
            .filter(|other| !required.contains_key(*other) && **other != "main");
        let nearest = unexpected
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
            .filter(|other| likeness(other) > NEAR_NAME);
        let advice = nearest.map_or(String::new(), |other| {
            format!("; the nearest name is `{other}`")
        });
        Some(format!("there is no {kind} named `{name}`{advice}"))
    };
    let refusal = |task: &Task| match task {
        Task::Call(call) => Some((task.clone(), missing(call)?)),
        Task::Test(_) => None,
    };
    tasks.iter().filter_map(refusal).collect()
}

/// Whether a node of this kind holds the statements of a function, or the members of a class.
fn is_body(kind: &str) -> bool {
    [
        "compound_statement",
        "block",
        "class_body",
        "field_declaration_list",
    ]
    .contains(&kind)
}
