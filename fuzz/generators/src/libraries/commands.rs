//! Who compiles and links each module, and with which options.

use super::{Exposure, Generator, PROGRAM};
use crate::choices::Chooser;

/// A line of a program that starts with this is a command for the shell, in which `$KLC` is klc.
pub const COMMAND_MARK: &str = "//$ ";

const KLC: &str = "\"$KLC\" --system --verify -w";
const GCC: &str = "gcc -w";

impl Generator<'_, '_> {
    /// A module may link against those after it, so the last is built first.
    pub(super) fn commands(&mut self) -> String {
        let mut commands = Vec::new();
        for module in (0..self.modules.len()).rev() {
            commands.extend(self.part(|this| this.build(module)));
        }
        commands.iter().map(|command| format!("{COMMAND_MARK}{command}\n")).collect()
    }

    fn build(&mut self, module: usize) -> Vec<String> {
        let mut commands = Vec::new();
        let (linker, is_fixed) = (self.choices.pick(&[KLC, KLC, GCC]), module == PROGRAM && self.choices.percent(40));
        let (output, kind) = match module {
            PROGRAM => ("program".to_owned(), if is_fixed { "-no-pie" } else { "-pie" }),
            _ => (format!("lib{module}.so"), "-shared"),
        };
        let mut link = format!("{linker} {kind} -o {output} {}", self.choices.pick(&["-O0", "-O2", "-O2 -g", "-s"]));
        for half in 0..2 {
            let file = format!("file_{module}_{half}");
            commands.push(format!("echo '#define FILE_{module}_{half}' | cat - program.c > {file}.c"));
            // klc optimises the source files of one command together, and knows what they will be a part of.
            if linker == KLC && !self.choices.percent(60) {
                link += &format!(" {file}.c");
            } else {
                commands.push(format!("{} -c {file}.c", self.compiler(module, is_fixed)));
                link += &format!(" {file}.o");
            }
        }
        if self.modules[module].has_versions {
            commands.push(format!("echo '{}' > versions", self.version_script(module)));
            link += " -Wl,--version-script=versions";
        }
        commands.push(link + &self.link_options(module));
        // elfutils objects to a protected dynamic symbol, whichever linker writes it.
        if linker == KLC && self.names_with(Exposure::Protected, module).is_empty() {
            commands.push(format!("eu-elflint --gnu-ld -q {output} >&2"));
        }
        commands
    }

    fn compiler(&mut self, module: usize, is_fixed: bool) -> String {
        let compiler = self.choices.pick(&[KLC, GCC]);
        let level = self.choices.pick(&["-O0", "-O2", "-O2 -g"]);
        let code = match module {
            PROGRAM if is_fixed => self.choices.pick(&["-fno-pie", "-fno-pie", "-fPIE", "-fPIC"]),
            PROGRAM => self.choices.pick(&["-fPIE", "-fPIC"]),
            _ => "-fPIC",
        };
        let extra = match self.choices.below(8) {
            3 if code == "-fPIC" => "-ftls-model=initial-exec",
            4 => "-fno-plt",
            5 if compiler == GCC => "-mtls-dialect=gnu2",
            6 if compiler == GCC => "-ffunction-sections -fdata-sections",
            7 if compiler == GCC && code == "-fPIC" => "-mcmodel=large",
            _ => "",
        };
        format!("{compiler} {level} {code} {extra}")
    }

    /// All libraries have the same version, so that one's name can still take the place of another's.
    fn version_script(&self, module: usize) -> String {
        match self.names_with(Exposure::Local, module) {
            local if local.is_empty() => "V1 { global: n*; run_*; };".to_owned(),
            local => format!("V1 {{ global: n*; run_*; local: {local}}};"),
        }
    }

    fn names_with(&self, exposure: Exposure, module: usize) -> String {
        let has_it = |&name: &usize| self.names[name].defined_in(module).is_some_and(|it| it.exposure == exposure);
        (0..self.names.len()).filter(has_it).map(|name| format!("n{name}; ")).collect()
    }

    fn link_options(&mut self, module: usize) -> String {
        let mut options = vec![
            "-L. -Wl,-rpath,'$ORIGIN'".to_owned(),
            self.choices.pick(&["", "-Wl,-z,now", "-Wl,-z,norelro", "-Wl,--hash-style=sysv"]).to_owned(),
            self.choices.pick(&["-Wl,--as-needed", "-Wl,--no-as-needed"]).to_owned(),
        ];
        if self.modules[module].is_symbolic {
            options.push("-Wl,-Bsymbolic-functions".to_owned());
        }
        if module != PROGRAM && self.choices.percent(50) {
            options.push(format!("-Wl,-soname,lib{module}.so"));
        }
        for other in module + 1..self.modules.len() {
            match self.modules[other].is_plug_in {
                true if module == PROGRAM => options.push("-rdynamic".to_owned()),
                false if module == PROGRAM || self.choices.percent(60) => options.push(format!("-l{other}")),
                _ => {}
            }
        }
        format!(" {}", options.join(" "))
    }
}
