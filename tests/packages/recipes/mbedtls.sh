configure() { configure_with_cmake; }
failed='.*Test +#[0-9]+: ([^ ]+) .*\*\*\*'
