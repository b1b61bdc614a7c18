//! The names by which each language reads and writes.

use super::calls::{self, Reading};
use super::definitions::innermost_name;
use super::outline::{Outline, Use};
use super::syntax::Node;
use crate::language::Language;

/// Lists of names, separated by spaces.
pub struct Direction {
    c: &'static str,
    python: &'static str,
    /// Static members, as `Class.member`.
    java: &'static str,
    java_types: &'static str,
    /// How the methods of those types start.
    java_verbs: &'static str,
}

pub const INPUT: Direction = Direction {
    c: "cin wcin stdin scanf scanf_s fscanf fscanf_s getchar getc fgetc gets gets_s fgets fread \
        getch _getch getche _getche ifstream",
    python: "input raw_input stdin fileinput getpass",
    java: "System.in System.console IO.readln JOptionPane.showInputDialog \
           JOptionPane.showConfirmDialog Files.readString Files.readAllLines Files.lines",
    java_types: "Scanner BufferedReader Console InputStream",
    java_verbs: "next hasNext read lines",
};

pub const OUTPUT: Direction = Direction {
    c: "cout cerr clog wcout wcerr stdout stderr printf printf_s wprintf fprintf puts fputs \
        putchar putc fputc fwrite perror print println ofstream",
    python: "print pprint stdout stderr",
    java: "System.out System.err IO.print IO.println JOptionPane.showMessageDialog \
           Files.write Files.writeString",
    java_types: "PrintStream PrintWriter BufferedWriter FileWriter Console",
    java_verbs: "print write format append",
};

fn has(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

impl Direction {
    /// Whether `used` reads or writes in this direction.
    pub fn covers<'a>(&self, outline: &Outline<'a>, used: &Use<'a>) -> bool {
        let is_library = || {
            calls::targets(outline, used, Reading::Certainly).is_empty()
                && (used.receiver.is_some() || outline.variable(used.name, used.place).is_none())
        };
        match (used.node.tree.language, used.receiver) {
            (Language::C | Language::Cpp, None | Some("std")) => {
                has(self.c, used.name) && is_library()
            }
            (Language::Python, None | Some("sys" | "pprint")) => {
                has(self.python, used.name) && is_library()
            }
            (Language::Java, _) => {
                self.is_java_member(used) && is_library() && !is_idle_initialiser(outline, used)
                    || self.is_java_stream_call(outline, used)
            }
            _ => false,
        }
    }

    fn is_java_member(&self, used: &Use) -> bool {
        let mut members = self.java.split(' ').filter_map(|full| full.split_once('.'));
        members.any(|(class, member)| {
            member == used.name
                && match used.receiver {
                    Some(receiver) => receiver == class,
                    None => imports_statically(used.node, class, member),
                }
        })
    }

    /// A call such as `in.nextInt()`, on a stream that was opened somewhere else.
    fn is_java_stream_call<'a>(&self, outline: &Outline<'a>, used: &Use<'a>) -> bool {
        let is_verb = self
            .java_verbs
            .split(' ')
            .any(|verb| used.name.starts_with(verb));
        let Some(receiver) = used.receiver.filter(|_| is_verb) else {
            return false;
        };
        let holder = || {
            let class = used.node.parent()?.field("object")?.field("object")?;
            let class = *outline.named(class.text()).first()?;
            outline.variable(receiver, Some(class))
        };
        let variable = holder().or_else(|| outline.variable(receiver, used.place));
        variable.is_some_and(|variable| {
            let mut declarations = variable.ancestors().take(2);
            let declared = declarations.find_map(|outer| outer.field("type"));
            let declared = declared.and_then(|name| name.descendants().last());
            declared.is_some_and(|name| has(self.java_types, name.text()))
                && !works_on_text(variable)
        })
    }
}

fn imports_statically(node: Node, class: &str, member: &str) -> bool {
    let imports = node.tree.root().parts();
    let mut imports = imports.filter(|one| one.kind() == "import_declaration");
    imports.any(|import| {
        let words = import.descendants().filter(|one| one.is_token());
        let words: Vec<_> = words.map(Node::text).collect();
        matches!(words[..], [.., from, ".", name, ";"] if from == class && [member, "*"].contains(&name))
    })
}

/// `new Scanner(token)` takes a string apart and reads nothing.
fn works_on_text(variable: Node) -> bool {
    let assigned = || {
        let body = variable.ancestors().nth(2)?;
        let is_assignment = |one: &Node| {
            one.kind() == "assignment_expression"
                && one
                    .field("left")
                    .is_some_and(|left| innermost_name(left).text() == variable.text())
        };
        body.descendants()
            .take(5000)
            .find(is_assignment)?
            .field("right")
    };
    let value = variable
        .parent()
        .and_then(|declarator| declarator.field("value"));
    value.or_else(assigned).is_some_and(|value| {
        let is_outside =
            |word: Node| has("System in out err File FileReader FileWriter", word.text());
        value.kind() == "object_creation_expression" && !value.descendants().any(is_outside)
    })
}

/// A leftover `Scanner in = new Scanner(System.in);` that nothing uses reads nothing.
fn is_idle_initialiser<'a>(outline: &Outline<'a>, used: &Use<'a>) -> bool {
    let wrappers = [
        "field_access",
        "argument_list",
        "object_creation_expression",
    ];
    let mut outer = used.node.ancestors();
    let holder = outer.find(|outer| !wrappers.contains(&outer.kind()));
    let declarator = holder.filter(|holder| holder.kind() == "variable_declarator");
    let Some(variable) = declarator.and_then(|declarator| declarator.field("name")) else {
        return false;
    };
    let class = outline.class_at(used.place);
    !outline.uses.iter().any(|other| {
        other.name == variable.text()
            && other.receiver != Some("System")
            && (other.receiver.is_some() || outline.class_at(other.place) == class)
    })
}
