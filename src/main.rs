fn main() {
    dicewalk::internal::run_command_line()
}
