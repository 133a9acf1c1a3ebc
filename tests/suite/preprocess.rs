//! The C preprocessor, through its own interface. What its errors look like is in `tests/diagnostics/preprocess`.

use klc::c::preprocess::{
    self, Encoding, Host, IntegerType, MacroOption, Number, Options, Preprocessor, Style, Token, TokenKind,
};
use klc::source::Sources;
use pretty_assertions::assert_eq;

use crate::support::Scratch;

const HOST: Host = Host {
    library: klc::driver::library_file,
    has_attribute: |name| name == "packed",
    has_builtin: |name| name == "__builtin_expect",
};

fn with_preprocessor<T>(name: &str, text: &[u8], options: &Options, action: impl FnOnce(Preprocessor) -> T) -> T {
    let sources = Sources::default();
    let root = sources.add(name.to_owned(), text.to_vec(), false).unwrap();
    action(Preprocessor::new(&sources, root, options, HOST))
}

fn tokens(preprocessor: &mut Preprocessor) -> Vec<Token> {
    std::iter::repeat_with(|| preprocessor.next_token()).take_while(|token| token.kind != TokenKind::End).collect()
}

/// The tokens that the parser would see, with one space between them.
#[track_caller]
fn expand_with(name: &str, text: &str, options: &Options) -> String {
    let (words, finished) = with_preprocessor(name, text.as_bytes(), options, |mut preprocessor| {
        let tokens = tokens(&mut preprocessor).into_iter();
        let words: Vec<_> =
            tokens.map(|token| String::from_utf8_lossy(preprocessor.spelling(token)).into_owned()).collect();
        (words, preprocessor.finish())
    });
    assert_eq!(finished.diagnostics, []);
    words.join(" ")
}

/// Also checks that the output of `-E` gives the same tokens again.
#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(expand_with("a.c", text, &Options::default()), expected);
    let printed = print(text, Style::default());
    assert_eq!(expand_with("a.i", &printed, &Options { preprocessed: true, ..Options::default() }), expected);
}

fn print(text: &str, style: Style) -> String {
    let print = |preprocessor: Preprocessor| preprocess::print(preprocessor, style).0;
    String::from_utf8(with_preprocessor("a.c", text.as_bytes(), &Options::default(), print)).unwrap()
}

#[test]
fn a_macro_does_not_expand_inside_itself() {
    check("#define a b a\n#define b a b\na b", "a b a b a b");
    check("#define id(x) x\n#define n n + 1\nid(id(n)) id(id)(2)", "n + 1 id ( 2 )");
    check("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    check("#define f(x) [x]\n#define open f(\nopen 1) f\n+ f\n(2)", "[ 1 ] f + [ 2 ]");
}

#[test]
fn arguments_expand_first_unless_they_meet_an_operator() {
    let macros = "#define ONE 1\n#define cat(a, b) a ## b\n#define xcat(a, b) cat(a, b)\n#define str(a) #a\n";
    check(&format!("{macros}cat(ONE, 2) xcat(ONE, 2) cat(O, NE) str(ONE)"), "ONE2 12 1 \"ONE\"");
    check(&format!("{macros}cat(,) cat(a,) cat(,b) cat(x y, z w) cat(<<, =) cat(L, 'a')"), "a b x yz w <<= L'a'");
    check(&format!("{macros}str(  a  +\n b/**/c \"\\n\" '\"' ) str()"), r#""a + b c \"\\n\" '\"'" """#);
    check("#define twice(x) x x\ntwice(__COUNTER__) __COUNTER__", "0 0 1");
}

#[test]
fn variadic_macros() {
    check("#define f(a, ...) g(a, ## __VA_ARGS__)\nf(1) f(1,) f(1, 2, 3)", "g ( 1 ) g ( 1 , ) g ( 1 , 2 , 3 )");
    check("#define f(rest...) g(0, ##rest) #rest\nf() f(1,2)", "g ( 0 ) \"\" g ( 0 , 1 , 2 ) \"1,2\"");
    check("#define NIL\n#define f(...) <0 __VA_OPT__(, (__VA_ARGS__))>\nf() f(NIL) f(1)", "< 0 > < 0 > < 0 , ( 1 ) >");
    check(
        "#define f(x, ...) p ## __VA_OPT__(x q x ## x) ## r #__VA_OPT__(x)\nf(a, 1) f(, 1) f(a)",
        r#"pa q aar "a" p q r "" pr """#,
    );
}

#[test]
fn splices_digraphs_and_line_endings() {
    check(
        "in\\\nt x = 1\\\r\n2 +\\ \n+ \"a\\\nb\" /\\\n* c *\\\n/ .\\\n.. // d \\\nhidden\ny",
        "int x = 12 ++ \"ab\" ... y",
    );
    check("\u{feff}%:define s(a) %:a a%:%:a\r\ns(k) <% :>\r\n", "\"k\" kk <% :>");
    check("#def\\\nine f\\\n(x) x\nf(\\u738b) 王 a$b 1'000 1e+5 0xe+1", "王 王 a$b 1'000 1e+5 0xe+1");
}

#[test]
fn a_splice_changes_no_punctuator() {
    let bytes = "()[]{}.,;:?~!*%+-<>=&^|/#5".chars();
    let mut text = String::from("x");
    for first in bytes.clone() {
        for second in bytes.clone().filter(|&second| first != '/' || !"/*".contains(second)) {
            text.extend([' ', first, second, ' ', first, second, '=']);
        }
    }
    let spliced: String = text.chars().flat_map(|character| [character, '\\', '\n']).collect();
    check(&text, &expand_with("a.c", &spliced, &Options::default()));
    check("a<<=b>>=c...d..e.5%:%:%:%<::>->--&&||", "a <<= b >>= c ... d . . e .5 %:%: %: % <: :> -> -- && ||");
}

#[test]
fn it_does_not_matter_where_a_run_of_tokens_ends() {
    let macros = "#define f(a, b) b a\n#define NIL\n";
    for length in 0..140 {
        let filler = "x ".repeat(length);
        let text = format!("{macros}{filler}f\n(1,\n#undef NIL\n2) NIL __LINE__ # f\n%:define x y\nx");
        check(&text, &format!("{filler}2 1 NIL 6 # f y"));
    }
}

#[test]
fn only_a_directive_ends_a_skipped_group() {
    for decoy in ["a #else", "a \\\n#else", "/*\n#else */", "a /*\n*/ #else", "// \\\n#else", "\"/*\"", "it's", "%"] {
        check(&format!("#if 0\n{decoy}\n#else\nyes\n#endif"), "yes");
    }
    for start in ["\t #", "/* a\n */ #", " \\\n #", "%:", "%\\\n:", "a\r\n\x0c#"] {
        check(&format!("#if 0\nno\n{start} else\nyes\n#endif"), "yes");
    }
}

#[test]
fn printed_tokens_do_not_run_together() {
    let text = "#define q(x) x\n#define H #\n-q(-) q(.)q(.). q(1)e q(1e)+ q(/)* q(L)'a' q(<): q(1).\nH x";
    check(text, "- - . . . 1 e 1e + / * L 'a' < : 1 . # x");
}

#[test]
fn conditions() {
    let holding = [
        "1 + 2 * 3 == 7 && -7 / 2 == -3 && -7 % 2 == -1 && (1 ? 2 : 3) == 2 && (0, 1)",
        "-1 < 0 && -1 > 0u && (1 ? -1 : 0u) > 0 && 0x80000000 > -1 && 0xffffffffffffffff > 0",
        "-1 >> 70 == -1 && 1 << 63 < 0 && ~0u >> 63 == 1 && '\\377' < 0 && L'王' == 0x738b",
        "1 || 1 / 0",
        "!(0 && 1 % 0) && (0 ? 1 / 0 : 1) && !unknown && !int",
        "defined __GNUC__ && defined(__has_include) && defined __SSE2__ && !defined __AVX__ && __INT_MAX__ == 2147483647",
        "__has_include(<stdio.h>) && !__has_include(\"no//such\")",
        "__has_attribute(__packed__) && !__has_attribute(x) && __has_builtin(__builtin_expect)",
        "__has_c_attribute(fallthrough) && __has_c_attribute(gnu::packed) && !__has_c_attribute(other::packed)",
    ];
    for condition in holding {
        check(&format!("#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    check("#ifdef A\n1\n#elifndef __STDC__\n2\n#elifdef __STDC__\n3\n#elif 1 / 0\n4\n#else\n5\n#endif", "3");
    check("#if 0\ndon't\n\"/*\"\n#if junk(\n#else\n#endif\n/*\n#endif */ #bad\n#else\nyes\n#endif", "yes");
    check("#define f(x) x\nf(\n#ifdef f\n1\n#else\n2\n#endif\n)", "1");
}

#[test]
fn lines_and_files() {
    check("__LINE__\n#define L __LINE__\n\nL __FILE__\n#line 70 \"b\\\\c.y\"\nL __FILE__", r#"1 4 "a.c" 70 "b\\c.y""#);
    let printed = print(
        "#include <iso646.h>\n\n  a and\nb\n#pragma pack(1)\n_Pragma(\"x \\\"y\\\"\")\n#line 50\nc",
        Style::default(),
    );
    let own = printed.split_once("# 2 \"a.c\" 2\n").unwrap().1;
    assert_eq!(own, "\n  a &&\nb\n#pragma pack(1)\n#pragma x \"y\"\n# 50 \"a.c\"\nc\n");
    assert!(
        printed.starts_with("# 1 \"a.c\"\n") && printed.contains("# 1 \"<built-in> <iso646.h>\" 1 3\n"),
        "{printed}"
    );
    let macros = print(
        "#define f( a , b ) a  /**/ + b\n#define gone\n#undef gone\n#define E",
        Style { only_macros: true, ..Style::default() },
    );
    assert!(
        macros.contains("#define __GNUC__ 9\n") && macros.ends_with("#define f(a,b) a + b\n#define E \n"),
        "{macros}"
    );
}

#[test]
fn options_and_dates() {
    let define = |text: &str| MacroOption::Define(text.to_owned());
    let macros =
        vec![define("A"), define("B=x=y"), define("F(x)=[x]"), define("C="), MacroOption::Undefine("A".into())];
    assert_eq!(expand_with("a.c", "A B F(1) C", &Options { macros, ..Options::default() }), "A x = y [ 1 ]");
    let at = |seconds| {
        expand_with("a.c", "__TIMESTAMP__ __DATE__", &Options { source_date: Some(seconds), ..Options::default() })
    };
    assert_eq!(at(0), r#""Thu Jan  1 00:00:00 1970" "Jan  1 1970""#);
    assert_eq!(at(951_868_799), r#""Tue Feb 29 23:59:59 2000" "Feb 29 2000""#);
    assert_eq!(at(4_107_542_400), r#""Mon Mar  1 00:00:00 2100" "Mar  1 2100""#);
}

#[test]
fn pragmas() {
    check("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1");
    let text = b"a\n#pragma pack(2)\na\n#pragma pack(push, tag, 4)\na _Pragma(\"pack(push, 1)\") a\n#pragma pack(pop, tag)\na\n#pragma pack()\na";
    let packings = with_preprocessor("a.c", text, &Options::default(), |mut preprocessor| {
        [(); 6].map(|()| (preprocessor.next_token(), preprocessor.packing()).1)
    });
    assert_eq!(packings, [None, Some(2), Some(4), Some(1), Some(2), None]);
}

#[test]
fn the_search_for_headers() {
    let scratch = Scratch::with(&[
        ("src/x.h", "beside"),
        ("quote/y.h", "quote"),
        ("first/x.h", "first\n#include_next <x.h>"),
        ("first/y.h", "angle"),
        ("system/x.h", "system\n#warning unseen"),
        ("src/once.h", "#pragma once\nonce"),
        ("src/guard.h", "/* c */\n#ifndef G\n#define G\nguard\n#endif\n"),
        ("src/half.h", "#ifndef H\n#define H\n#endif\nhalf"),
        ("forced.h", "#define HEADER <y.h>\nforced"),
    ]);
    let options = Options {
        quote_directories: vec![scratch.path("quote")],
        include_directories: vec![scratch.path("first"), scratch.path("first")],
        system_directories: vec![scratch.path("system")],
        forced_includes: vec![scratch.path("forced.h")],
        ..Options::default()
    };
    let headers = r#""x.h" <x.h> "y.h" HEADER "once.h" "../src/once.h" "guard.h" "guard.h" "half.h" "half.h""#;
    let text: String = headers.split(' ').map(|header| format!("#include {header}\n")).collect();
    let (name, text) = (scratch.path("src/a.c").display().to_string(), text + "#undef G\n#include \"guard.h\"");
    assert_eq!(
        expand_with(&name, &text, &options),
        "forced beside first system quote angle once guard half half guard"
    );

    let finished =
        with_preprocessor(&name, b"#include <x.h>\n#include <x.h>\n#include <stdio.h>", &options, |preprocessor| {
            preprocess::print(preprocessor, Style { is_plain: true, ..Style::default() }).1
        });
    let found: Vec<_> = finished.dependencies.into_iter().map(|file| (file.path, file.is_system)).collect();
    assert_eq!(
        found,
        [("forced.h", false), ("first/x.h", false), ("system/x.h", true)].map(|(name, is)| (scratch.path(name), is))
    );
}

fn decode<T>(text: &[u8], decode: impl FnOnce(&mut Preprocessor, &[Token]) -> T) -> T {
    with_preprocessor("a.c", text, &Options::default(), |mut preprocessor| {
        let tokens = tokens(&mut preprocessor);
        let value = decode(&mut preprocessor, &tokens);
        assert!(!preprocessor.has_errors());
        value
    })
}

#[test]
fn numbers() {
    use IntegerType::*;
    let cases = [
        ("0", Number::Integer(0, Int)),
        ("017u", Number::Integer(15, UnsignedInt)),
        ("0b1'01", Number::Integer(5, Int)),
        ("2147483648", Number::Integer(1 << 31, Long)),
        ("0x80000000", Number::Integer(1 << 31, UnsignedInt)),
        ("0x8000000000000000L", Number::Integer(1 << 63, UnsignedLong)),
        ("1LL", Number::Integer(1, LongLong)),
        ("1llU", Number::Integer(1, UnsignedLongLong)),
        ("09.5", Number::Double(9.5)),
        ("0x1.8p-1074", Number::Double(f64::from_bits(2))),
        // Rounding to `double` first would give 1.
        ("1.00000005960464477539062500001f", Number::Float(1.0 + f32::EPSILON)),
        (".1e1L", Number::LongDouble(0x3fff_8000_0000_0000_0000)),
        ("1e999", Number::Double(f64::INFINITY)),
    ];
    for (text, value) in cases {
        assert_eq!(decode(text.as_bytes(), |preprocessor, tokens| preprocessor.number(tokens[0])), value, "{text}");
    }
}

#[test]
fn characters_and_strings() {
    let character = |text: &str| decode(text.as_bytes(), |preprocessor, tokens| preprocessor.character(tokens[0]).0);
    let texts = ["'a'", r"'\0'", r"'\xff'", r"u8'\xff'", "'ab'", r"L'\xffffffff'", r"U'\xffffffff'", "u'王'", r"'\''"];
    assert_eq!(texts.map(character), [97, 0, -1, 255, 0x6162, -1, 0xffff_ffff, 0x738b, 39]);

    let string = |text: &[u8]| {
        let mut bytes = Vec::new();
        (decode(text, |preprocessor, tokens| preprocessor.string(tokens, &mut bytes)), bytes)
    };
    assert_eq!(string(br#""\x1" "2\1011\e\u00e9""#), (Encoding::Plain, b"\x012A1\x1b\xc3\xa9".to_vec()));
    assert_eq!(string(b"\"\xc4\xe3\" /* \xff */"), (Encoding::Plain, vec![0xc4, 0xe3]));
    assert_eq!(string("\"é\" u\"😀\"".as_bytes()), (Encoding::Utf16, vec![0xe9, 0, 0x3d, 0xd8, 0x00, 0xde]));
    assert_eq!(string(br#"L"\x100""#), (Encoding::Wide, vec![0, 1, 0, 0]));
}
