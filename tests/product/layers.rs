//! The modules of `src/` use one another only as the table in docs/architecture.md allows, so there is no cycle.

use crate::support::*;

#[test]
fn each_module_uses_only_those_before_it_in_the_table() {
    let manual = read(repo("docs/architecture.md"));
    let table = manual
        .split("## src/")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let cells = table
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let order = Vec::from_iter(
        cells
            .flat_map(|cell| cell.split(','))
            .map(|name| name.trim_matches([' ', '`', '/'])),
    );
    let position = |module: &str| order.iter().position(|known| *known == module);
    let is_product = |file: &String| {
        file.ends_with(".rs")
            && !["base/", "tests", "lib.rs", "main.rs"]
                .iter()
                .any(|part| file.contains(part))
    };
    for file in files(repo("src")).into_iter().filter(is_product) {
        let (own, code) = (
            file.split(['/', '.']).next().unwrap(),
            read(repo(&format!("src/{file}"))),
        );
        assert!(position(own).is_some(), "`{own}` is not in the table");
        for path in code
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .split("crate::")
            .skip(1)
        {
            let named = path.strip_prefix('{').map_or(
                path.split(|sign: char| !sign.is_alphabetic() && sign != '_')
                    .next(),
                |list| list.split('}').next(),
            );
            for used in named.unwrap().split(',').map(str::trim) {
                assert!(position(used) <= position(own), "{file} uses `{used}`");
            }
        }
    }
}
