//! Unicorn's crate links any Unicorn that pkg-config finds, but the rules describe the one it bundles.

fn main() {
    println!("cargo::rerun-if-env-changed=UNICORN_NO_PKG_CONFIG");
    let found =
        pkg_config::Config::new().atleast_version("2").cargo_metadata(false).probe("unicorn");
    if let Ok(system) = found {
        println!(
            "cargo::error=the system's Unicorn {} would be linked; set UNICORN_NO_PKG_CONFIG=1 and build again",
            system.version
        );
    }
}
