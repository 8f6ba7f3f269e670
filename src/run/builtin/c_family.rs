//! C and C++.

use super::{list, words};
use crate::run::languages::{Dialect, Language};

/// Unoptimised and unhardened, as in a classroom, where small slips go unpunished.
const LENIENT: &str = "-O0 -w -pipe -fsigned-char -fno-stack-protector";
const INCLUDED: &str =
    "-I{entry_dir} -I{dir} -I{dir}/include -idirafter {out}/windows -include {out}/prelude.h";

/// Makes an uninitialised variable behave the same in every game. Older compilers lack it.
const ZEROED: &str = "-ftrivial-auto-var-init=zero";

pub fn c() -> Language {
    const OLD_STYLE: &str = "-fcommon -fgnu89-inline -Wno-implicit-function-declaration -Wno-implicit-int \
        -Wno-int-conversion -Wno-incompatible-pointer-types -Wno-return-type -Wno-return-mismatch";
    let build = |options: &str| {
        words(&format!(
            "cc {options} {LENIENT} {INCLUDED} {OLD_STYLE} -x c {{sources}} -o {{out}}/program -lm -pthread"
        ))
    };
    Language {
        id: "c".into(),
        extensions: words("c"),
        sample: sample!("doble.c"),
        builds: vec![
            build(&format!("-std=gnu17 {ZEROED}")),
            build("-std=gnu11"),
            build(
                "-std=gnu2x -include stdbool.h -include stdlib.h -include stdio.h -include time.h",
            ),
        ],
        ..c_family()
    }
}

pub fn cpp() -> Language {
    // Other compilers' headers bring these in along the way.
    const IMPLIED: &str = "-include cstdlib -include cstdio -include cstring -include ctime -include cstdint \
        -include algorithm -include limits";
    let build = |options: &str| {
        words(&format!(
            "c++ {options} {LENIENT} {INCLUDED} -fpermissive -x c++ {{sources}} -o {{out}}/program -pthread"
        ))
    };
    Language {
        id: "cpp".into(),
        extensions: words("cpp cc cxx c++"),
        sample: sample!("doble.cpp"),
        builds: vec![
            build(&format!("-std=gnu++17 {ZEROED}")),
            build(&format!("-std=gnu++2a {IMPLIED}")),
            build("-std=gnu++11"),
        ],
        ..c_family()
    }
}

/// With the options of the first build, which are the only ones that can then use it.
pub fn precompile() -> Vec<String> {
    words(&format!(
        "c++ -std=gnu++17 {ZEROED} {LENIENT} -fpermissive -pthread -x c++-header {{out}}/usual.h -o {{out}}/made"
    ))
}

fn c_family() -> Language {
    Language {
        dialect: Dialect::C,
        run: words("{out}/program"),
        crash_markers: list(&["terminate called "]),
        memory_markers: list(&["std::bad_alloc"]),
        lack_markers: list(&[
            "reference to `initscr'",
            "locale::facet::_S_create_c_locale",
        ]),
        helpers: &[
            helper!("windows/windows.h"),
            helper!("windows/conio.h"),
            helper!("windows/conio.h" as "windows/conio2.h"),
            helper!("windows/stdafx.h"),
            helper!("windows/stdafx.h" as "windows/pch.h"),
            helper!("windows/stdafx.h" as "windows/tchar.h"),
            helper!("windows/stdafx.h" as "windows/dos.h"),
            helper!("windows/stdafx.h" as "windows/io.h"),
            helper!("windows/stdafx.h" as "windows/direct.h"),
            helper!("windows/stdafx.h" as "windows/process.h"),
            helper!("windows/windows.h" as "windows/winbase.h"),
            helper!("windows/windows.h" as "windows/wincon.h"),
            helper!("windows/windows.h" as "windows/synchapi.h"),
        ],
        how_to_install: "apt install gcc g++",
        ..Language::default()
    }
}
