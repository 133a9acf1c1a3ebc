//! What the compiler knows of the C library without being told.

use super::builtin::Memory;
use super::fortify::guarded_function;
use super::inline_library::Short;
use super::*;
use crate::c::attributes::Marks;
use crate::c::globals::{Global, GlobalFlags};
use crate::c::scope::{Meaning, Space};
use crate::c::types::{Field, Layout};
use crate::ir::{Op, SymbolId, Type};

/// The functions that `__builtin_` may be put before even if no header has declared them.
///
/// A letter stands for each type, the result's first: `v`oid, `i`nt, `l`ong, `q` for long long, `z` for `size_t`,
/// `p`ointer, `c`onstant pointer, `s`tring, `a`rguments as a `va_list`, `x` for a complex `f`, and `.` for `...`. The names on a line with
/// `f` have three forms, such as `sin`, `sinf` and `sinl`.
const SIGNATURES: [(&str, &str); 62] = [
    ("ppcz", "memcpy memmove mempcpy"),
    ("ppiz", "memset"),
    ("iccz", "memcmp bcmp strncmp strncasecmp"),
    ("pciz", "memchr"),
    ("vpz", "bzero"),
    ("zc", "strlen"),
    ("zcz", "strnlen"),
    ("icc", "strcmp strcasecmp"),
    ("spc", "strcpy strcat stpcpy"),
    ("spcz", "strncpy strncat stpncpy"),
    ("sci", "strchr strrchr index rindex"),
    ("scc", "strstr strpbrk"),
    ("zcc", "strspn strcspn"),
    ("sc", "strdup"),
    ("scz", "strndup"),
    ("pz", "malloc alloca"),
    ("pzz", "calloc aligned_alloc"),
    ("ppz", "realloc"),
    ("vp", "free"),
    ("v", "abort"),
    ("vi", "exit _exit _Exit"),
    (
        "ii",
        "abs putchar isdigit isalpha isalnum isspace isupper islower isxdigit isprint ispunct iscntrl isgraph isblank isascii toupper tolower",
    ),
    ("ll", "labs imaxabs"),
    ("qq", "llabs"),
    ("ic", "puts"),
    ("ic.", "printf scanf"),
    ("ipc.", "sprintf fprintf"),
    ("ipzc.", "snprintf"),
    ("ica", "vprintf"),
    ("ipca", "vsprintf vfprintf"),
    ("ipzca", "vsnprintf"),
    (
        "ff",
        "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p logb cbrt erf \
         erfc lgamma tgamma ceil floor trunc round rint nearbyint sqrt fabs",
    ),
    ("fff", "pow atan2 hypot fmod remainder copysign fmin fmax fdim nextafter"),
    ("ffff", "fma"),
    ("ffi", "ldexp scalbn"),
    ("ffp", "frexp modf"),
    ("fx", "creal cimag cabs carg"),
    ("xx", "conj cproj csqrt cexp clog csin ccos ctan casin cacos catan csinh ccosh ctanh casinh cacosh catanh"),
    ("xxx", "cpow"),
    ("if", "ilogb"),
    ("ffl", "scalbln"),
    ("fffp", "remquo"),
    ("vfpp", "sincos"),
    ("vcpz", "bcopy"),
    ("ipzz", "posix_memalign"),
    ("icc.", "sscanf"),
    ("iic.", "__printf_chk"),
    ("ipic.", "__fprintf_chk"),
    ("ip", "_setjmp"),
    ("vpi", "_longjmp"),
    ("ppczz", "__memcpy_chk __memmove_chk __mempcpy_chk"),
    ("ppizz", "__memset_chk"),
    ("spcz", "__strcpy_chk __stpcpy_chk __strcat_chk"),
    ("spczz", "__strncpy_chk __stpncpy_chk __strncat_chk"),
    ("ipizc.", "__sprintf_chk"),
    ("ipzizc.", "__snprintf_chk"),
    ("ipizca", "__vsprintf_chk"),
    ("ipzizca", "__vsnprintf_chk"),
    ("icp", "fputs"),
    ("iip", "fputc putc"),
    ("zczzp", "fwrite"),
    ("lf", "lround lrint llround llrint"),
];

/// Functions of ISO C that [`SIGNATURES`] lacks.
const OTHER_ISO_FUNCTIONS: &str = "\
    remove rename tmpfile tmpnam fclose fflush fopen freopen setbuf setvbuf fscanf sscanf vfscanf vscanf vsscanf \
    fgetc fgets fputc fputs getc getchar putc ungetc fread fwrite fgetpos fseek fsetpos ftell rewind clearerr feof \
    ferror perror atof atoi atol atoll strtod strtof strtold strtol strtoll strtoul strtoull rand srand atexit \
    getenv system bsearch qsort div ldiv lldiv mblen mbtowc wctomb mbstowcs wcstombs strcoll strxfrm strtok strerror \
    clock difftime mktime time asctime ctime gmtime localtime strftime signal raise longjmp setlocale localeconv \
    iscntrl isgraph isblank mbrtowc wcrtomb mbrlen mbsinit mbsrtowcs wcsrtombs btowc wctob wcslen wcscpy wcscmp \
    strtoimax strtoumax";

/// Whether ISO C reserves the name for a function of its library (C17 7.1.3), as far as the common ones go.
pub fn is_iso_function(name: &str) -> bool {
    const NOT_ISO: &str = "mempcpy bcmp strncasecmp bzero strnlen strcasecmp stpcpy stpncpy index rindex strdup strndup alloca _exit bcopy isascii posix_memalign _setjmp _longjmp";
    let is_in = |names: &str| names.split(' ').any(|listed| listed == name);
    is_in(OTHER_ISO_FUNCTIONS)
        || (signature_of(name).is_some()
            && !is_in(NOT_ISO)
            && !["__", "sincos", "exp10"].iter().any(|start| name.starts_with(start)))
}

/// The letters of a library function's signature, and the type that `f` stands for in them.
pub fn signature_of(name: &str) -> Option<(&'static str, Ty)> {
    let forms = [("", Ty::DOUBLE), ("f", Ty::FLOAT), ("l", Ty::LONG_DOUBLE)];
    forms.into_iter().find_map(|(suffix, float)| {
        let stem = name.strip_suffix(suffix)?;
        let has_form = |&&(letters, names): &&(&str, &str)| {
            (suffix.is_empty() || letters.contains(['f', 'x'])) && names.split(' ').any(|name| name == stem)
        };
        SIGNATURES.iter().find(has_form).map(|&(letters, _)| (letters, float))
    })
}

impl Checker<'_> {
    pub(super) fn declare_builtin_types(&mut self) {
        let members = [
            ("gp_offset", Ty::UNSIGNED),
            ("fp_offset", Ty::UNSIGNED),
            ("overflow_arg_area", Ty::VOID_POINTER),
            ("reg_save_area", Ty::VOID_POINTER),
        ];
        let fields = members.map(|(name, ty)| Field {
            name: Some(self.input.intern(name)),
            ty,
            span: Span::NONE,
            width: None,
            align: 0,
            is_packed: false,
        });
        let record = self.types.new_record(Some(self.input.intern("__va_list_tag")), false, Span::NONE);
        let id = self.begin_record(record, Span::NONE);
        self.types.define_record(id, &fields, Layout::default());
        self.va_list = self.types.array_of(record, Length::Fixed(1));
        for (name, ty) in [
            ("__builtin_va_list", self.va_list),
            ("__int128_t", Ty::of(Arithmetic::Int128)),
            ("__uint128_t", Ty::of(Arithmetic::UnsignedInt128)),
            ("_Float32", Ty::FLOAT),
            ("_Float64", Ty::DOUBLE),
            ("_Float32x", Ty::DOUBLE),
            ("_Float64x", Ty::LONG_DOUBLE),
            ("__float80", Ty::LONG_DOUBLE),
        ] {
            let id = self.declared.push(Declared { ty, value: 0, span: Span::NONE });
            self.scopes.bind(Space::Ordinary, self.input.intern(name), Meaning::Typedef(id));
        }
        if self.options.preprocess.is_for_system {
            let name = self.input.intern("_Float128");
            let ty = self.types.define_float128(name);
            let id = self.declared.push(Declared { ty, value: 0, span: Span::NONE });
            for name in [name, self.input.intern("__float128")] {
                self.scopes.bind(Space::Ordinary, name, Meaning::Typedef(id));
            }
        }
    }

    /// Adds what is known of an external function by its name alone, since programs declare these for themselves.
    pub(super) fn recognise_library_function(&self, name: Name, global: &mut Global) {
        let memory = |kind| Some(Builtin::Memory(kind));
        match self.input.names().bytes(name) {
            b"memcpy" => (global.runtime_symbol, global.builtin) = (Some(SymbolId::MEMCPY), memory(Memory::Copy)),
            b"memset" => (global.runtime_symbol, global.builtin) = (Some(SymbolId::MEMSET), memory(Memory::Fill)),
            b"memmove" => global.runtime_symbol = Some(SymbolId::MEMMOVE),
            b"strlen" => global.builtin = Some(Builtin::StringLength),
            b"free" => global.attributes.marks |= Marks::FREES,
            b"creal" | b"crealf" | b"creall" => global.builtin = Some(Builtin::Component(Component::Real)),
            b"cimag" | b"cimagf" | b"cimagl" => global.builtin = Some(Builtin::Component(Component::Imaginary)),
            b"conj" | b"conjf" | b"conjl" => global.builtin = Some(Builtin::Conjugate),
            b"alloca" => global.builtin = Some(Builtin::Alloca),
            b"setjmp" | b"_setjmp" | b"sigsetjmp" | b"__sigsetjmp" | b"vfork" | b"getcontext" => {
                global.attributes.marks |= Marks::RETURNS_TWICE;
            }
            b"fesetround" | b"fetestexcept" | b"fegetexceptflag" | b"feholdexcept" | b"fesetenv"
            | b"feenableexcept" => {
                global.attributes.marks |= Marks::FLOAT_ENVIRONMENT;
            }
            name if self.options.preprocess.optimise && !self.options.can_inline_library => {
                global.builtin = Short::named(name).map(Builtin::Short);
            }
            _ => {}
        }
    }

    pub(super) fn library_type(&mut self, name: Name) -> Option<Ty> {
        let (letters, float) = signature_of(self.text(name))?;
        let mut types = Vec::new();
        for letter in letters.trim_end_matches('.').chars() {
            types.push(match letter {
                'v' => Ty::VOID,
                'i' => Ty::INT,
                'l' => Ty::LONG,
                'q' => Ty::of(Arithmetic::LongLong),
                'z' => Ty::SIZE,
                'f' => float,
                'x' => self.types.complex_of(self.types.representation(float)),
                'c' => self.types.pointer_to(Ty::VOID.with(Qualifiers::CONST)),
                's' => self.types.pointer_to(self.types.char),
                _ => Ty::VOID_POINTER,
            });
        }
        let mut signature = self.types.new_signature(types[1..].iter().copied());
        signature.is_variadic = letters.ends_with('.');
        Some(self.types.function(types[0], signature))
    }

    /// The library function that `__builtin_` and `name` stand for.
    pub(super) fn library_function(&mut self, name: &str) -> Option<GlobalId> {
        let symbol = self.input.intern(name);
        let declared = self.linked.get(&symbol).copied();
        let Some(ty) = self.library_type(symbol) else {
            return declared.filter(|&id| self.types.is_function(self.globals[id].ty));
        };
        let mut global = Global::new(Some(symbol), ty, Span::NONE, GlobalFlags::empty());
        global
            .attributes
            .marks
            .set(Marks::NO_RETURN, matches!(name, "abort" | "_longjmp" | "exit" | "_exit" | "_Exit"));
        self.recognise_library_function(symbol, &mut global);
        if guarded_function(name).is_some() {
            global.builtin = Some(Builtin::Checked);
        }
        Some(self.globals.all.push(global))
    }

    /// A call to one of the functions that [`Self::recognise_library_function`] knows, if it need not be a call.
    pub(super) fn expand_library_call(
        &mut self,
        builtin: Builtin,
        arguments: &[ExprId],
        result: Ty,
        span: Span,
    ) -> Option<ExprId> {
        let is_pointer = |id: ExprId| matches!(self.kind(id), Kind::Pointer(_));
        let is_integer = |id: ExprId| self.types.integer(self.ty(id)).is_some();
        match (builtin, arguments) {
            (Builtin::StringLength, &[string]) => {
                let Expr { kind: ExprKind::String(bytes), ty, .. } = self.tree[self.tree.as_written(string)] else {
                    return None;
                };
                let length = bytes.of(&self.tree.bytes).iter().take_while(|&&byte| byte != 0).count();
                let is_usual = self.types.size(self.types.element(ty)) == 1 && self.types.ir(result) == Type::I64;
                is_usual.then(|| self.int(length as i64, result, span))
            }
            (Builtin::Component(component), &[number])
                if self.is_complex(self.ty(number)) && self.types.arithmetic(result).is_some() =>
            {
                let part = self.component(component, number);
                Some(self.conversion(part, result, false, span))
            }
            (Builtin::Conjugate, &[number])
                if self.is_complex(result) && self.types.compatible_unqualified(result, self.ty(number)) =>
            {
                Some(self.unary(UnaryOp::Complement, span, number))
            }
            _ if self.types.pointee(result).is_none() => None,
            (Builtin::Alloca, &[size]) if is_integer(size) => {
                let size = self.convert(size, Ty::SIZE);
                Some(self.intrinsic(Intrinsic::Quad(Op::Alloca), &[size], result, span))
            }
            (Builtin::Memory(kind), &[target, source, size])
                if is_pointer(target) && self.tree.as_int(size).is_some() =>
            {
                let (op, source) = match kind {
                    Memory::Copy if is_pointer(source) => (Op::CopyBytes, source),
                    Memory::Fill if is_integer(source) => {
                        (Op::FillBytes, self.convert(source, Ty::of(Arithmetic::UnsignedChar)))
                    }
                    _ => return None,
                };
                let size = self.convert(size, Ty::SIZE);
                Some(self.intrinsic(Intrinsic::Quad(op), &[source, size, target], result, span))
            }
            _ => None,
        }
    }
}
