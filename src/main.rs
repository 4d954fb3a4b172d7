fn main() -> std::process::ExitCode {
    dicewalk::internal::run_command_line()
}
