//! Ways of printing and of asking that are right, wrong, or for the teacher to say.

use super::*;

const ASK: &str = "n = int(input('Número: '))\n";

#[test]
fn numbers_may_have_any_notation_and_a_short_pi_is_a_question() {
    let area = |shown: &str| format!("{ASK}a = 3.141592653589793 * n * n\nprint({shown})\n");
    let desk = exercise(&area("'Área', a"), "[[2], [40]]");
    let programs = [
        "f'{a:,.2f}'",
        "f'{a:_.1f}'.replace('.', ',').replace('_', '.')",
        "'%e' % a",
        "'%.2f' % (3.14 * n * n)",
        "a / n",
    ];
    assert_eq!(
        verdicts(&desk, programs.map(area).each_ref().map(String::as_str)),
        ["pass", "pass", "pass", "review", "wrong"]
    );
}

#[test]
fn a_percentage_may_be_a_fraction_and_a_nothing_may_be_a_word() {
    let rate =
        |shown: &str| format!("{ASK}r = 0 if n < 10 else 15 if n < 50 else 30\nprint({shown})\n");
    let desk = exercise(&rate("f'Tipo: {r}%'"), "[[1], [20], [90]]");
    let programs = [
        "r / 100",
        "f'Pagas el {r} %' if r else 'Exento'",
        "f'Pagas el {r or 15} %'",
    ];
    assert_eq!(
        verdicts(&desk, programs.map(rate).each_ref().map(String::as_str)),
        ["pass", "pass", "wrong"]
    );
}

#[test]
fn a_series_may_mix_numbers_and_words_on_one_line_or_many() {
    let fizz = |gap: &str, both: &str| {
        format!(
            "{ASK}print(*['{both}' if i % 15 == 0 else 'Fizz' if i % 3 == 0 else 'Buzz' if i % 5 == 0 else i for i in range(1, n + 1)], sep='{gap}')\n"
        )
    };
    for [ours, theirs] in [[", ", "\\n"], ["\\n", " - "]] {
        let desk = exercise(&fizz(ours, "FizzBuzz"), "[[5], [31]]");
        assert_eq!(
            verdicts(&desk, [&fizz(theirs, "fizzbuzz"), &fizz(theirs, "Fizz")]),
            ["pass", "wrong"]
        );
    }
}

#[test]
fn a_list_that_is_printed_as_it_grows_passes_only_if_the_solution_does_that() {
    let growing = |shown: &str| {
        format!("{ASK}v = []\nfor i in range(1, n + 1, 2):\n    v.append(i)\n    print({shown})\n")
    };
    let once = format!("{ASK}print(*range(1, n + 1, 2), sep=', ')\n");
    let desk = exercise(&once, "[[10], [7], [15]]");
    let programs = ["*v", "'Impares:', v", "*v[::-1]", "len(v), i"].map(growing);
    assert_eq!(
        verdicts(&desk, programs.each_ref().map(String::as_str)),
        ["review", "review", "review", "pass"]
    );
    for (ours, theirs) in [("*v", "*v, sep='-'"), ("'Impares:', *v", "'Van', v")] {
        let desk = exercise(&growing(ours), "[[10], [7], [15]]");
        assert_eq!(verdicts(&desk, [&growing(theirs)]), ["pass"], "{ours}");
    }
}

#[test]
fn the_words_that_only_follow_an_option_are_wording() {
    let ask = "a = int(input('A: '))\nb = int(input('B: '))\no = input('Operación: ')\n";
    let solution = format!(
        "{ask}if o == '+': print('La suma es', a + b)\nelif b == 0: print('Error: no se puede dividir')\nelse: print('El cociente es', a / b)\n"
    );
    let desk = exercise(&solution, "[[8, 2, +], [5, 0, /], [20, 7, /]]");
    let bare = format!("{ask}print(eval(f'{{a}}{{o}}{{b}}'))\n");
    assert_eq!(
        verdicts(
            &desk,
            [
                &edit(&bare, "print(", "print('ERROR' if (o, b) == ('/', 0) else "),
                &bare
            ]
        ),
        ["pass", "crash"]
    );
}

#[test]
fn a_program_with_its_own_words_for_a_choice_is_never_failed_for_them() {
    let convert = |celsius: &str, other: &str| {
        format!(
            "{ASK}u = input('Unidad: ')\nif u == '{celsius}': print(n * 9 / 5 + 32)\nelif u == '{other}': print(n - 273)\n"
        )
    };
    let desk = exercise(&convert("C", "K"), "[[10, C], [400, K], [90, C]]");
    let programs = [
        convert("celsius", "kelvin"),
        convert("g", "a"),
        edit(&convert("C", "K"), "9 / 5", "5 / 9"),
    ];
    assert_eq!(
        verdicts(&desk, programs.each_ref().map(String::as_str)),
        ["pass", "review", "wrong"]
    );
}

#[test]
fn a_loop_must_end_at_its_word_and_at_no_other() {
    let door = |test: &str| {
        format!(
            "input('Pulse Enter')\nwhile input('Clave: ') {test}:\n    print('No')\ninput('Pase usted')\n"
        )
    };
    let desk = exercise(
        "while input('Clave: ') != 'sesamo':\n    pass\nprint('Adelante')\n",
        "[[sesamo], [hola, adios, sesamo]]",
    );
    let programs = [
        door("!= 'sesamo'"),
        door("not in ('sesamo', 'admin')"),
        door("!= 'sesamo' or True"),
        door("== 'sesamo'"),
    ];
    assert_eq!(
        verdicts(&desk, programs.each_ref().map(String::as_str)),
        ["pass", "review", "wrong", "wrong"]
    );
}

#[test]
fn the_solutions_own_pause_is_not_asked_of_a_student() {
    let desk = exercise(
        &format!("input('Pulsa Intro')\n{ASK}print(n * n)\n"),
        "[[\"\", 2], [\"\", 30]]",
    );
    assert_eq!(
        verdicts(
            &desk,
            [
                "print(int(input()) ** 2)",
                "import sys\nprint(int(sys.stdin.read()) ** 2)"
            ]
        ),
        ["pass", "pass"]
    );
}

#[test]
fn ties_are_edges_unless_they_are_the_exercise() {
    let ask = "a, b, c = int(input('A: ')), int(input('B: ')), int(input('C: '))\n";
    let desk = exercise(
        &format!("{ask}print('Mayor:', max(a, b, c))\n"),
        "[[3, 9, 1], [20, 5, 12], [7, 14, 30]]",
    );
    let programs = [
        "print('De', a, b, c, 'gana', a if a > b and a > c else b if b > a and b > c else c)",
        "print('De', a, b, c, 'gana', max(a, b))",
    ];
    assert_eq!(
        verdicts(
            &desk,
            programs
                .map(|last| format!("{ask}{last}\n"))
                .each_ref()
                .map(String::as_str)
        ),
        ["review", "wrong"]
    );
    let desk = exercise(
        &format!("{ask}print(['', 'Equilátero', 'Isósceles', 'Escaleno'][len({{a, b, c}})])\n"),
        "[[3, 3, 3], [5, 5, 8], [4, 6, 9]]",
    );
    assert_eq!(
        verdicts(
            &desk,
            [&format!(
                "{ask}print('equilatero' if a == b == c else 'isosceles' if a == b else 'escaleno')\n"
            )]
        ),
        ["wrong"]
    );
}

#[test]
fn zero_and_a_long_number_are_edges_where_the_examples_point_to_them() {
    let digits = |last: &str| format!("{ASK}print('Suman', {last})\n");
    let right = "sum(map(int, str(abs(n))))";
    let programs = [
        format!("{right} if n else 77"),
        "sum(map(int, str(abs(n))[:9]))".into(),
    ]
    .map(|last| digits(&last));
    let programs = programs.each_ref().map(String::as_str);
    assert_eq!(
        verdicts(
            &exercise(&digits(right), "[[-48], [7], [1234567]]"),
            programs
        ),
        ["review", "review"]
    );
    assert_eq!(
        verdicts(&exercise(&digits(right), "[[48], [7], [1234]]"), programs),
        ["pass", "pass"]
    );
}
