//! Current grammars, for syntax that this machine's compilers are too old to know.

use tree_sitter::{Node, Parser};

use crate::run::languages::Dialect;

/// The grammars are made for editors, and accept more than the languages do. No program has these nodes.
const LENIENCIES: &[&str] = &["print_statement", "exec_statement", "<>"];
const KEYWORDS: &str = "and break class continue def elif else except finally for if in is not or return try while catch";

pub fn is_current_syntax(text: &str, dialect: Dialect) -> bool {
    let (grammar, text) = match dialect {
        Dialect::Python => (tree_sitter_python::LANGUAGE, text.into()),
        // The grammar predates Java 25's only new form of statement.
        Dialect::Java => (
            tree_sitter_java::LANGUAGE,
            text.replace("import module ", "import "),
        ),
        Dialect::JavaScript => (tree_sitter_javascript::LANGUAGE, text.into()),
        _ => return false,
    };
    let mut parser = Parser::new();
    let tree = parser
        .set_language(&grammar.into())
        .ok()
        .and_then(|()| parser.parse(&text, None));
    let Some(root) = tree
        .as_ref()
        .map(tree_sitter::Tree::root_node)
        .filter(|root| !root.has_error())
    else {
        return false;
    };
    let is_lenient = |node: Node<'_>| {
        let is_stray = dialect == Dialect::Java
            && node.kind().ends_with("statement")
            && node.parent() == Some(root);
        let is_keyword = node.kind().ends_with("identifier")
            && node.kind() != "property_identifier"
            && KEYWORDS
                .split(' ')
                .any(|word| text.get(node.byte_range()) == Some(word))
            && (dialect == Dialect::Python
                || ["else", "catch"].contains(&&text[node.byte_range()]));
        is_stray || is_keyword || LENIENCIES.contains(&node.kind())
    };
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if is_lenient(node) {
            return false;
        }
        pending.extend(node.children(&mut node.walk()));
    }
    true
}
