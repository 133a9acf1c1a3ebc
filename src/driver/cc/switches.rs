//! The families of options that share a first letter: `-f`, `-m`, `-W`, `-g` and `-std`.

use super::{Cc, Parser};
use crate::c::dialect::{self, Refusal, Switch};
use crate::diagnostic::Request;
use crate::target::Features;

/// The extensions that `-m` options have allowed and forbidden. They outweigh `-march`, wherever it stands.
#[derive(Debug, Default)]
pub struct Extensions(Vec<(Features, bool)>);

impl Extensions {
    pub fn applied_to(&self, mut features: Features) -> Features {
        for &(feature, is_allowed) in &self.0 {
            features = if is_allowed { features | feature } else { features.without(feature) };
        }
        features
    }

    /// Whether an option rules `feature` out, which is more than not allowing it.
    pub fn forbid(&self, feature: Features) -> bool {
        !self.applied_to(feature).contains(feature)
    }
}

impl Parser {
    /// Obeys an option of one of these families, and tells whether it was one.
    pub(super) fn switch(&mut self, word: &str) -> Result<bool, String> {
        let result = if let Some(name) = word.strip_prefix("-std=").or(word.strip_prefix("--std=")) {
            self.standard(name)
        } else if let Some(text) = word.strip_prefix("-f") {
            self.feature(Switch::new(text))
        } else if let Some(text) = word.strip_prefix("-m") {
            self.machine(Switch::new(text))
        } else if let Some(text) = word.strip_prefix("-W") {
            self.warning(text)
        } else if let Some(text) = word.strip_prefix("-g") {
            self.debug(text)
        } else {
            return Ok(false);
        };
        result.map(|()| true).map_err(|refusal| refusal.message(word))
    }

    fn standard(&mut self, name: &str) -> Result<(), Refusal> {
        let year = ["c", "gnu", "iso9899:19", "iso9899:20"].iter().find_map(|prefix| name.strip_prefix(prefix));
        let preprocessor = &mut self.cc.options.preprocessor;
        preprocessor.strict = !name.starts_with("gnu");
        preprocessor.standard_version = match year.unwrap_or("") {
            "89" | "90" | "9409" => None,
            "99" | "9x" => Some(199901),
            "11" | "1x" => Some(201112),
            "17" | "18" => Some(201710),
            "23" | "2x" | "24" => Some(202311),
            year if year.starts_with("++") => {
                return Err(Refusal::Unsupported("that is C++, and klc compiles C and KL"));
            }
            _ => return Err(Refusal::Unsupported("klc knows c89, c99, c11, c17 and c23, and their gnu twins")),
        };
        Ok(())
    }

    /// The `-f` options that concern the driver. The C front end knows the rest.
    fn feature(&mut self, switch: Switch) -> Result<(), Refusal> {
        let (Switch { name, is_on, value }, Cc { options, colour, .. }) = (switch, &mut self.cc);
        match name {
            "file-prefix-map" | "macro-prefix-map" | "debug-prefix-map" => {
                let (old, new) = value.rsplit_once('=').ok_or(Refusal::Unsupported("it takes `OLD=NEW`"))?;
                if name != "debug-prefix-map" {
                    options.preprocessor.file_names.add(old, new);
                }
                if name != "macro-prefix-map" {
                    options.debug_paths.add(old, new);
                }
            }
            "input-charset" | "exec-charset" => {
                if !["utf-8", "utf8", "ascii", "us-ascii"].iter().any(|ours| value.eq_ignore_ascii_case(ours)) {
                    return Err(Refusal::Unsupported("klc does not convert between encodings"));
                }
            }
            "optimize-sibling-calls" if is_on => options.disabled_passes.retain(|pass| !pass.starts_with("tail-")),
            "optimize-sibling-calls" => options.disabled_passes.extend(["tail-calls".into(), "tail-recursion".into()]),
            "pic" | "PIC" | "pie" | "PIE" => {
                self.wishes.has_code_model = true;
                return options.dialect.set(switch);
            }
            "preprocessed" => options.preprocessor.preprocessed = is_on,
            "asynchronous-unwind-tables" | "unwind-tables" => options.unwind_tables = is_on,
            "exceptions" => options.unwind_tables |= is_on,
            "diagnostics-color" if value == "auto" => *colour = None,
            "diagnostics-color" => *colour = Some(is_on && value != "never"),
            "diagnostics-format" if value != "text" => {
                return Err(Refusal::Unsupported("`--message-format` chooses among klc's formats"));
            }
            _ => return options.dialect.set(switch),
        }
        Ok(())
    }

    fn machine(&mut self, switch: Switch) -> Result<(), Refusal> {
        const LEVELS: Refusal = Refusal::Unsupported("klc knows x86-64, x86-64-v2, x86-64-v3 and native");
        match switch.name {
            "arch" => self.cc.options.features = Features::from_architecture(switch.value).ok_or(LEVELS)?,
            "asm" => {
                self.cc.options.dialect.has_intel_assembly = switch.value == "intel";
                self.own.extend(["--syntax".into(), switch.value.into()]);
            }
            "stackrealign" => self.cc.options.dialect.realigns_stack = switch.is_on,
            "incoming-stack-boundary" => self.cc.options.dialect.realigns_stack = switch.value == "3",
            "red-zone" => self.cc.options.dialect.has_no_red_zone = !switch.is_on,
            _ => self.extensions.0.push((dialect::extension(switch)?, switch.is_on)),
        }
        Ok(())
    }

    fn warning(&mut self, text: &str) -> Result<(), Refusal> {
        let warnings = &mut self.cc.options.warnings;
        let (request, name) = match text {
            "error" | "no-error" => {
                warnings.are_errors = text == "error";
                return Ok(());
            }
            "" => (Request::Give, "extra"),
            "error-implicit-function-declaration" => (Request::Fail, "implicit-function-declaration"),
            _ if let Some(name) = text.strip_prefix("error=") => (Request::Fail, name),
            _ if let Some(name) = text.strip_prefix("no-error=") => (Request::Excuse, name),
            _ if let Some(name) = text.strip_prefix("no-") => (Request::Ignore, name),
            _ => (Request::Give, text),
        };
        match warnings.request(request, name) {
            // As in gcc, a build may turn off a warning that only a newer compiler has.
            Err(_) if matches!(request, Request::Give | Request::Fail) => Err(Refusal::Unknown),
            _ => Ok(()),
        }
    }

    /// There is one kind of debug information, so these say only whether it is wanted.
    fn debug(&mut self, text: &str) -> Result<(), Refusal> {
        const DETAILS: &str = "z split-dwarf dwarf32 dwarf64 strict-dwarf column-info record-gcc-switches pubnames \
            gnu-pubnames inline-points statement-frontiers variable-location-views as-loc* describe-dies";
        match text.strip_prefix("gdb").unwrap_or(text) {
            "0" => self.cc.options.debug = false,
            "" | "1" | "2" | "3" | "dwarf" | "dwarf-2" | "dwarf-3" | "dwarf-4" | "dwarf-5" => {
                self.cc.options.debug = true
            }
            _ if Switch::new(text).is_in(DETAILS) => {}
            _ => return Err(Refusal::Unknown),
        }
        Ok(())
    }
}
