//! The language server, through the real binary.
#![cfg(feature = "cli")]

mod editor;
mod features;
mod protocol;

use std::process::Command;

#[test]
#[ignore = "needs nvim"]
fn neovim_gets_diagnostics_fixes_hints_and_formatting() {
    let folder = tempfile::tempdir().unwrap();
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_chaincheck"));
    let others = std::env::var_os("PATH").unwrap();
    let path =
        std::iter::once(binary.parent().unwrap().into()).chain(std::env::split_paths(&others));
    let root = env!("CARGO_MANIFEST_DIR");
    let output = Command::new("nvim")
        .args([
            "--clean",
            "--headless",
            "-n",
            "-u",
            &format!("{root}/editors/neovim/chaincheck.lua"),
        ])
        .args(["-l", &format!("{root}/tests/product/lsp/neovim.lua")])
        .env("PATH", std::env::join_paths(path).unwrap())
        .env("XDG_STATE_HOME", folder.path())
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let saved = std::fs::read_to_string(folder.path().join("moods.chain")).unwrap();
    insta::assert_snapshot!(saved, @r#"
    states "😀", calm
    kernel K {
      "😀" -> calm: 1
      calm -> "😀": 1
    }
    target π = uniform
    check π("😀") == 1/2
    "#);
}
