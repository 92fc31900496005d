fn main() -> std::process::ExitCode {
    x87diff::cli::main()
}
