//! Solutions and examples from which no fair mark could come.

use super::*;

#[test]
fn each_is_refused_with_its_cause_before_anyone_is_graded() {
    let double = "print(2 * int(input('Número: ')))\n";
    let many = format!("[{}]", ["[1]"; 51].join(", "));
    let cases = [
        ("print(1 +)\n", "[[1]]", "cannot be run"),
        (
            "print(8 // int(input()))\n",
            "[[2], [0]]",
            "on example 2, [0], the solution fails",
        ),
        (
            "input()\nwhile True: pass\n",
            "[[1]]\nlimits: {cpu_seconds: 0.3}",
            "looping",
        ),
        (double, "[[1], []]", "wants more lines («Número:»)"),
        (double, "[[1, 2]]", "ends after reading 1 of the 2 lines"),
        (
            "import random\nprint(int(input()) + random.randint(0, 1))\n",
            "[[1], [9]]",
            "in two ways",
        ),
        (
            "input()\nprint('Hola')\n",
            "[[1], [9]]",
            "the same whatever is typed",
        ),
        (double, "[[4], [4]]", "the same whatever is typed"),
        (
            "def main():\n    print(1)\n",
            "[]",
            "reads nothing and prints nothing",
        ),
        (
            "for i in range(int(input())): print(i)\n",
            "[[3], [5000]]",
            "more than 1000 lines",
        ),
        (double, &many, "the limit is 50"),
        (
            double,
            "[1, 9]",
            "each example is the list of the lines of one run",
        ),
        (double, "[[\"1\\n2\"]]", "each value is one line"),
        (
            double,
            "[[1], [9]]\ncriteria: {reslt: 2}",
            "did you mean `result`?",
        ),
        (
            double,
            "[[1], [9]]\ncriteria: {result: 0}",
            "every weight is 0",
        ),
        (
            double,
            "[[1], [9]]\nranges: {edad: [1, 5]}",
            "`edad` is no prompt",
        ),
        (double, "[[1], [9]]\ngame: dardos", "not both"),
        (
            double,
            "[[1], [9]]\nrules: {start: 301}",
            "goes only with `game`",
        ),
    ];
    for (solution, keys, cause) in cases {
        let desk = exercise(solution, keys);
        let ran = desk
            .write("class/ana.py", double)
            .run("grade tarea.yaml class --out out")
            .exits(2);
        assert_has(&ran.stderr, cause);
        assert!(
            ran.stdout.is_empty() && !desk.path("out/results.json").exists(),
            "{cause}"
        );
    }
    let desk = Desk::new();
    assert_has(
        &desk
            .write("tarea.yaml", "solution: nada.py\n")
            .run("audit tarea.yaml")
            .exits(2)
            .stderr,
        "does not exist",
    );
}

#[test]
fn typed_lines_are_taken_as_written() {
    let desk = exercise(
        "print('Tiene', len(input()), 'cifras')\n",
        "[[007], [1.50], [null], [\"\"]]",
    );
    let audit = desk.run("audit tarea.yaml --format json").exits(0).json();
    assert_eq!(
        Vec::from_iter(items(&audit["inputs"]).iter().take(4).flat_map(strings)),
        ["007", "1.50", "null", ""]
    );
}
