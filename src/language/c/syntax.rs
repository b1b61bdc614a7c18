//! What the source checks need to know about C and C++.

use crate::language::syntax::{Outline, Stream, SyntaxRules, Use, calls, lists, mentions};

const INPUT: &str = "cin wcin stdin scanf scanf_s fscanf fscanf_s getchar getc fgetc gets gets_s \
    fgets fread getch _getch getche _getche ifstream";
const OUTPUT: &str = "cout cerr clog wcout wcerr stdout stderr printf printf_s wprintf fprintf \
    puts fputs putchar putc fputc fwrite perror print println ofstream";

pub const RULES: SyntaxRules = SyntaxRules {
    member_separator: "::",
    has_braces: true,
    is_script: false,
    receivers: &[],
    booleans: ("true", "false"),
    empty_statement: ";",
    declares_variable: mentions::declares_typed_variable,
    is_global: |outline, node, scope_id| {
        scope_id.is_none()
            && matches!(
                outline.mutable_declaration(node, scope_id),
                Some(("declaration", _))
            )
    },
    uses_stream,
    is_documented: |_| false,
    aliases: |_| Vec::new(),
    list_depth: None,
};

fn uses_stream<'a>(outline: &Outline<'a>, used: &Use<'a>, stream: Stream) -> bool {
    let names = match stream {
        Stream::Input => INPUT,
        Stream::Output => OUTPUT,
    };
    matches!(used.receiver, None | Some("std"))
        && lists(names, used.name)
        && calls::is_from_library(outline, used)
}
