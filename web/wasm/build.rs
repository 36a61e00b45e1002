fn main() {
    // The library starts no thread here, so this one stack must hold its deepest nesting.
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 24 << 20);
    }
}
