//! Each language besides Python 3 and C, from building to dying.

use super::entropy::assert_follows_seed;
use super::*;

fn assert_stops(name: &str, wrap: impl Fn(&str) -> String, crash: &str, hoard: &str) {
    let runner = runner_with(Limits {
        memory_mb: 200,
        cpu_seconds: 20.0,
        ..Limits::default()
    });
    let stop = stop_of(&runner, name, &wrap(crash));
    assert!(matches!(stop, Stop::Crashed { .. }), "{stop:?}");
    assert_eq!(stop_of(&runner, name, &wrap(hoard)), Stop::Memory);
    assert!(matches!(
        try_build(&runner, &[(name, wrap("(("))]),
        Err(NotRunnable::Build { .. })
    ));
}

#[test]
#[ignore = "needs g++"]
fn cpp() {
    let runner = runner();
    let main = |body: &str| {
        format!(
            "#include <iostream>\n#include <random>\nusing namespace std;\nint main() {{ {body} }}"
        )
    };
    assert_doubles(&build(
        &runner,
        "a.c",
        &main("int n; while (cin >> n) if (n % 2 == 0) cout << '<' << 2 * n << '>';"),
    ));
    assert_follows_seed(
        &build(&runner, "a.cpp", &main("cout << random_device()();")),
        "random_device",
    );
    assert_eq!(
        prints(
            &runner,
            &[("a.cpp", b"int main() { char s[4] = \"a\xf1o\"; }")]
        ),
        ""
    );
    assert_eq!(prints(&runner, &[("a.cpp", "void main() {}")]), "");
    assert_stops(
        "a.cpp",
        main,
        "stoi(\"x\");",
        "for (;;) new string(1 << 20, 'x');",
    );
}

fn java_main(body: &str) -> String {
    format!(
        "import java.util.*;\npublic class Game {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
    )
}

#[test]
#[ignore = "needs java"]
fn java() {
    let runner = runner();
    let doubler =
        "for (;;) { int n = new Scanner(System.in).nextInt(); if (n == 12) Thread.sleep(500);
                   if (n % 2 == 0) System.out.print(\"<\" + 2 * n + \">\"); }";
    assert_doubles(&build(&runner, "my tp.JAVA", &java_main(doubler)));
    let uses_system = "new ProcessBuilder(\"cmd\", \"/c\", \"cls\").inheritIO().start().waitFor();
        new java.security.SecureRandom().nextInt(); java.time.LocalDate.now(); System.out.print(\"año\".length());";
    assert_eq!(
        prints(&runner, &[("Game.java", java_main(uses_system))]),
        "\x1b[H\x1b[2J3"
    );
    assert_stops(
        "Game.java",
        java_main,
        "main(a);",
        "for (var all = new ArrayList<int[]>();;) all.add(new int[99999]);",
    );
}

#[test]
#[ignore = "needs java"]
fn java_projects() {
    let files = [
        (
            "src/Main.java",
            "\u{feff}package a.b; import c.Board; class X {} public class App { static class In {
            public static void main(String[] x) { System.out.print(Board.NAME); } } }",
        ),
        (
            "src/c/Board.java",
            "package c; public class Board { public static String NAME = \"new\"; }",
        ),
        (
            "src/c/Board (1).java",
            "package c; public class Board { public static String NAME = \"old\"; }",
        ),
        (
            "src/AppTest.java",
            "import org.junit.Test; class AppTest {}",
        ),
    ];
    let runner = runner();
    assert_eq!(prints(&runner, &files), "new");
    let needs_library = try_build(
        &runner,
        &[("Game.java", format!("import org.lib.A;\n{}", java_main("")))],
    );
    assert!(matches!(needs_library, Err(NotRunnable::Review { .. })));
    let misspelt = try_build(
        &runner,
        &[("Game.java", java_main("system.out.println();"))],
    );
    assert!(matches!(misspelt, Err(NotRunnable::Build { .. })));
}

#[test]
#[ignore = "needs node"]
fn javascript() {
    let runner = runner_with(Limits {
        wait_seconds: 2.0,
        ..Limits::default()
    });
    let module = "import * as readline from 'node:readline/promises';
        const lines = readline.createInterface({input: process.stdin, output: process.stdout});
        for (;;) {
            const n = await lines.question('? ');
            if (n == 12) await new Promise(done => setTimeout(done, 500));
            if (n % 2 == 0) console.log(`<${2 * n}>`);
        }";
    assert_doubles(&build(&runner, "a.js", module));
    let events = "process.stdin.on('data', n => n % 2 || console.log(`<${2 * n}>`));";
    assert_doubles(&build(&runner, "a.JS", events));
    let ticking = build(
        &runner,
        "a.js",
        &format!("setInterval(() => {{}}, 100); {events}"),
    );
    assert_eq!(
        play(&ticking, Entropy::Real, &["2"]),
        (vec![String::new(), "2\n<4>\n".into()], Pause::Input)
    );
    assert_follows_seed(
        &build(&runner, "a.js", "console.log(Math.random())"),
        "Math.random",
    );
    assert!(matches!(
        stop_of(&runner, "a.js", "require('some-package')"),
        Stop::Lacks { .. }
    ));
    assert_stops(
        "a.js",
        str::to_owned,
        "null.x",
        "for (const all = [];;) all.push(Array(99999).fill(1))",
    );
}

#[test]
#[ignore = "needs ruby"]
fn ruby() {
    let runner = runner();
    let doubler = "loop { n = gets.to_i; sleep 0.4 if n == 12; print \"<#{2 * n}>\" if n.even? }";
    assert_doubles(&build(&runner, "a.rb", doubler));
    let stop = stop_of(&runner, "a.rb", "require 'some_gem'");
    assert!(matches!(stop, Stop::Lacks { .. }), "{stop:?}");
    assert_stops(
        "a.rb",
        str::to_owned,
        "def f() f end; f",
        "all = []; loop { all << 'x' * 999999 }",
    );
}

#[test]
#[ignore = "needs python2"]
fn python2() {
    let runner = runner();
    assert_doubles(&build(
        &runner,
        "a.py",
        "# año\nwhile 1:\n  n = int(raw_input())\n  if n % 2 == 0: print '<%d>' % (2 * n)",
    ));
    assert_follows_seed(
        &build(
            &runner,
            "a.py",
            "import random, time\ntime.sleep(9)\nprint random.random()",
        ),
        "random",
    );
}

#[test]
fn rustc() {
    let runner = runner();
    let files = [
        ("src/main.rs", "mod util; fn main() { util::greet() }"),
        ("src/util.rs", "pub fn greet() { print!(\"hola\") }"),
    ];
    assert_eq!(prints(&runner, &files), "hola");
    let stop = stop_of(&runner, "a.rs", "fn main() { panic!() }");
    assert!(
        matches!(&stop, Stop::Crashed { cause } if cause.en.contains("panicked at a.rs")),
        "{stop:?}"
    );
    let needs_crate = try_build(&runner, &[("a.rs", "use rand::Rng;\nfn main() {}")]);
    assert!(
        matches!(needs_crate, Err(NotRunnable::Review { .. })),
        "{needs_crate:?}"
    );
}

#[test]
fn bash() {
    let runner = runner();
    assert_doubles(&build(
        &runner,
        "a.sh",
        "while read -p '? ' n; do (( n % 2 )) || echo \"<$(expr 2 \\* $n)>\"; done",
    ));
}

#[test]
#[ignore = "needs a JDK"]
fn java_follows_the_seed_and_its_waits_end() {
    let code = "import java.util.*; import java.util.concurrent.*;
        public class A { public static void main(String[] a) throws Exception {
            Thread.sleep(5000);
            for (long end = System.currentTimeMillis() + 9000; System.currentTimeMillis() < end;);
            List<Integer> cards = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7));
            Collections.shuffle(cards);
            System.out.println(cards + \" \" + Math.random() + new Random().nextInt() + new Random(System.nanoTime()).nextInt()
                + ThreadLocalRandom.current().nextInt() + new java.security.SecureRandom().nextInt());
            new CountDownLatch(1).await(30, TimeUnit.MILLISECONDS);
            ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
            timer.schedule(timer::shutdown, 30, TimeUnit.MILLISECONDS);
        } }";
    entropy::assert_follows_seed(&build(&runner(), "A.java", code), "java");
}

#[test]
#[ignore = "needs Ruby"]
fn ruby_follows_the_seed() {
    let code = "p rand(1 << 60), Random.new.rand, (1..9).to_a.shuffle; srand; p rand";
    entropy::assert_follows_seed(&build(&runner(), "a.rb", code), "ruby");
    assert_eq!(
        prints(
            &runner(),
            &[("a.rb", "srand(4); p rand(100) == Random.new(4).rand(100)")]
        ),
        "true\n"
    );
}

#[test]
#[ignore = "needs Node"]
fn a_busy_wait_in_javascript_is_hurried() {
    let code = "const end = Date.now() + 9000; while (Date.now() < end); setTimeout(() => console.log('done'), 20)";
    assert_eq!(prints(&runner(), &[("a.js", code)]), "done\n");
}

/// `code` doubles even numbers, after whatever takes the place of `MORE`.
fn assert_usual_language(name: &str, code: &str, crash: &str, data: &str) {
    let runner = runner_with(Limits {
        build_seconds: 120.0,
        ..Limits::default()
    });
    let with = |more: &str| code.replace("MORE", more);
    assert_doubles(
        &try_build(
            &runner,
            &[(name, with(data)), ("datos/Lista.txt", "x".into())],
        )
        .unwrap(),
    );
    let stop = stop_of(&runner, name, &with(crash));
    assert!(matches!(stop, Stop::Crashed { .. }), "{stop:?}");
    let broken = try_build(&runner, &[(name, with("(("))]);
    assert!(
        matches!(broken, Err(NotRunnable::Build { .. })),
        "{broken:?}"
    );
}

#[test]
#[ignore = "needs PHP"]
fn php() {
    let code =
        "<?php MORE for (;;) { $n = readline(); if ($n % 2 == 0) echo '<', 2 * $n, '>', $unset; }";
    assert_usual_language(
        "a.php",
        code,
        "undefined();",
        r"strlen(file('Datos\\' . 'lista.txt')[0]) or die();",
    );
}

#[test]
#[ignore = "needs Free Pascal"]
fn pascal() {
    let code = "uses crt; var n: integer; f: text;
        begin MORE repeat readln(n); if n mod 2 = 0 then write('<', 2 * n, '>') until false end.";
    assert_usual_language(
        "a.pas",
        code,
        "n := 0; n := 1 div n;",
        r"assign(f, 'DATOS\lista.txt'); reset(f);",
    );
    assert_follows_seed(
        &build(
            &runner(),
            "a.pas",
            "begin randomize; write(random(1000000)) end.",
        ),
        "randomize",
    );
}

const CSHARP: &str = r#"using System; class A { static void Main() { MORE
    for (;;) { int n = int.Parse(Console.ReadLine()); if (n % 2 == 0) Console.Write("<" + 2 * n + ">"); } } }"#;

#[test]
#[ignore = "needs Mono or .NET"]
fn csharp() {
    let habits = r#"Console.Title = "A"; Console.Clear(); Console.SetCursorPosition(0, 0); Console.ReadKey(); Console.Beep();
        System.Threading.Thread.Sleep(20); Console.OutputEncoding = System.Text.Encoding.UTF8;
        System.IO.File.ReadAllText(@"Datos\lista.txt");"#;
    assert_usual_language("a.cs", CSHARP, "int.Parse(\"x\");", habits);
    match try_build(
        &runner(),
        &[(
            "a.cs",
            "string? name = null;\nConsole.Write(name ?? \"x\");",
        )],
    ) {
        Ok(program) => assert!(output_of(&program, Entropy::Real).ends_with('x')),
        Err(cause) => assert!(matches!(cause, NotRunnable::Review { .. }), "{cause:?}"),
    }
}

#[test]
#[ignore = "needs Kotlin"]
fn slow_kotlin() {
    let code = "package a.b\nfun main() { MORE\nwhile (true) { val n = readln().toInt(); if (n % 2 == 0) print(\"<${2 * n}>\") } }";
    assert_usual_language(
        "mi juego.kt",
        code,
        "\"x\".toInt()",
        "java.io.File(\"Datos\", \"lista.txt\").readText()",
    );
}

#[test]
#[ignore = "needs Go"]
fn slow_go() {
    let code = "package main\nimport (\"fmt\"; \"os\")\nvar _ = os.Args
        func main() { MORE\nfor { var n int; fmt.Scan(&n); if n % 2 == 0 { fmt.Print(\"<\", 2 * n, \">\") } } }";
    assert_usual_language(
        "a.go",
        code,
        "panic(1)",
        "if _, e := os.Open(`Datos\\lista.txt`); e != nil { return }",
    );
}

/// PSeInt has no package, so this runs only where someone has installed it.
#[test]
#[ignore = "needs PSeInt"]
fn unpackaged_pseint() {
    let code = "Algoritmo A\nMORE\nRepetir\nLeer n\nSi n % 2 = 0 Entonces\nEscribir '<', 2 * n, '>'\nFinSi\nHasta Que Falso\nFinAlgoritmo";
    assert_usual_language(
        "a.psc",
        code,
        "n <- 0\nn <- 1 / n",
        "Limpiar Pantalla\nEsperar 20 Segundos",
    );
    let length = build(
        &runner(),
        "a.psc",
        "Algoritmo A\nLeer t\nEscribir Longitud(t), Longitud('ñ')\nFinAlgoritmo",
    );
    assert!(play(&length, Entropy::Real, &["año"]).0[1].ends_with("31\n"));
}
