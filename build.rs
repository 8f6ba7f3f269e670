//! Compiles the library that is preloaded into students' programs, for the binary to embed.

use std::{env, error::Error, path::PathBuf};

const SOURCE: &str = "src/run/linux/preload/preload.c";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/run/linux/preload");
    println!("cargo::rustc-check-cfg=cfg(can_grade)");
    let cpu = env::var("CARGO_CFG_TARGET_ARCH")?;
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" || !["x86_64", "aarch64"].contains(&cpu.as_str())
    {
        return Ok(());
    }
    println!("cargo::rustc-cfg=can_grade");

    let mut compiler = cc::Build::new()
        .opt_level(2)
        .debug(false)
        .try_get_compiler()?
        .to_command();
    compiler.args([
        "-std=gnu11",
        "-shared",
        "-fPIC",
        "-s",
        "-Wall",
        "-Wextra",
        "-Wl,-Bsymbolic",
    ]);
    // A newer compiler's new warning must not stop someone from installing.
    if env::var("PROFILE")? == "debug" {
        compiler.arg("-Werror");
    }
    let library = PathBuf::from(env::var("OUT_DIR")?).join("preload.so");
    if !compiler
        .arg(SOURCE)
        .arg("-o")
        .arg(library)
        .arg("-ldl")
        .status()?
        .success()
    {
        return Err(format!("cannot compile {SOURCE}").into());
    }
    Ok(())
}
