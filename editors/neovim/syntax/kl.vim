" Colours for KL.
if exists("b:current_syntax") | finish | endif
let b:current_syntax = "kl"

syntax keyword klKeyword as break const continue else enum export extern fn for if impl import in inout let loop
syntax keyword klKeyword match new pub return self static struct type unsafe var while
syntax keyword klBoolean true false
syntax keyword klType bool str i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64
syntax match klFunction /\<\l\k*\ze(/
syntax match klKeyword /\<\(test\ze\s\+"\|interface\ze\s\+\k\|defer\ze\s\+\(\k\|[{*]\)\)/
syntax match klType /\<\u\k*/
syntax match klNumber /\<\d\k*\(\.\d\k*\)\=\([eE]\@1<=[-+]\d\+\)\=/
syntax match klEscape /\\\(x\x\x\|u{\x\+}\|\_.\)/ contained
syntax match klCharacter /'\([^\\]\|\\.[^']*\)'/ contains=klEscape
syntax region klString start=/"/ end=/"/ contains=klEscape
syntax region klString start=/\<r\z(#*\)"/ end=/"\z1/
syntax region klString start=/\<f"/ end=/"/ contains=klEscape,klBrace,klHole
syntax region klHole matchgroup=Special start=/{/ end=/}/ contained contains=@klCode,klHole
syntax match klBrace /{{\|}}/ contained
syntax match klComment "//.*"
syntax region klBlockComment start="/\*" end="\*/" contains=klBlockComment
syntax cluster klCode contains=klKeyword,klBoolean,klType,klFunction,klNumber,klCharacter,klString
syntax sync minlines=500

highlight default link klKeyword Keyword
highlight default link klBoolean Boolean
highlight default link klType Type
highlight default link klFunction Function
highlight default link klNumber Number
highlight default link klEscape SpecialChar
highlight default link klBrace SpecialChar
highlight default link klCharacter Character
highlight default link klString String
highlight default link klComment Comment
highlight default link klBlockComment Comment
