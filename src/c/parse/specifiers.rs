//! Declaration specifiers (C17 6.7.1 to 6.7.5), and type names (6.7.7).

use super::declarator::Naming;
use super::*;
use crate::c::attributes::{Attributes, Marks};
use crate::c::check::{Specifiers, StorageClass, TagKind};
use crate::c::scope::Meaning;
use crate::c::types::{Arithmetic, Qualifiers};

/// Where specifiers stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Declaration,
    Parameter,
    Member,
    TypeName,
}

/// The words that name a type, in whatever order they came.
#[derive(Debug, Default)]
struct TypeWords {
    /// `int`, `char`, `double` and their like.
    base: Option<TokenKind>,
    /// A typedef, a tagged type or `typeof`.
    named: Option<Ty>,
    is_signed: Option<bool>,
    shorts: u8,
    longs: u8,
    has_repeat: bool,
    is_complex: bool,
    /// The operand of `_BitInt`.
    width: Option<ExprId>,
}

impl TypeWords {
    #[inline]
    fn is_empty(&self) -> bool {
        self.named.is_none() && !self.has_keywords() && !self.is_complex
    }

    #[inline]
    fn has_keywords(&self) -> bool {
        self.base.is_some() || self.is_signed.is_some() || self.shorts > 0 || self.longs > 0
    }

    /// C17 6.7.2; `None` for words that do not go together.
    #[inline]
    fn ty(&self, plain_char: Ty) -> Option<Ty> {
        use Arithmetic::*;
        let pick = |signed, unsigned| if self.is_signed == Some(false) { unsigned } else { signed };
        Some(Ty::of(match (self.base.unwrap_or(TokenKind::Int), self.shorts, self.longs) {
            _ if self.named == Some(Ty::ERROR) => return self.named,
            _ if self.has_repeat => return None,
            _ if self.named.is_some() => return self.named.filter(|_| !self.has_keywords()),
            (TokenKind::Int, 0, 0) => pick(Int, UnsignedInt),
            (TokenKind::Int, 1, 0) => pick(Short, UnsignedShort),
            (TokenKind::Int, 0, 1) => pick(Long, UnsignedLong),
            (TokenKind::Int, 0, 2) => pick(LongLong, UnsignedLongLong),
            (TokenKind::Int128, 0, 0) => pick(Int128, UnsignedInt128),
            (TokenKind::Char, 0, 0) if self.is_signed.is_some() => pick(SignedChar, UnsignedChar),
            _ if self.is_signed.is_some() => return None,
            (TokenKind::Char, 0, 0) => return Some(plain_char),
            (TokenKind::Void, 0, 0) => return Some(Ty::VOID),
            (TokenKind::Bool, 0, 0) => Bool,
            (TokenKind::Float, 0, 0) => Float,
            (TokenKind::Double, 0, 0) => Double,
            (TokenKind::Double, 0, 1) => LongDouble,
            _ => return None,
        }))
    }
}

fn qualifier(kind: TokenKind) -> Option<Qualifiers> {
    match kind {
        TokenKind::Const => Some(Qualifiers::CONST),
        TokenKind::Volatile => Some(Qualifiers::VOLATILE),
        TokenKind::Restrict => Some(Qualifiers::RESTRICT),
        TokenKind::Atomic => Some(Qualifiers::ATOMIC),
        _ => None,
    }
}

#[inline]
fn is_type_keyword(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(
        kind,
        Void | Bool
            | Char
            | Short
            | Int
            | Long
            | Int128
            | Float
            | Double
            | Signed
            | Unsigned
            | Complex
            | BitInt
            | Struct
            | Union
            | Enum
            | Typeof
            | TypeofUnqual
            | Const
            | Volatile
            | Restrict
            | Atomic
            | Alignas
            | Attribute
    )
}

#[inline]
fn is_storage_keyword(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(kind, Typedef | Extern | Static | Auto | Register | ThreadLocal | Constexpr | Inline | Noreturn | AutoType)
}

impl Parser<'_> {
    pub(super) fn at_type_keyword(&self) -> bool {
        is_type_keyword(self.token.kind) || is_storage_keyword(self.token.kind)
    }

    #[inline]
    pub(super) fn starts_type(&self, token: Token) -> bool {
        match token.kind {
            TokenKind::Identifier => matches!(self.check.meaning(token.name), Meaning::Typedef(_)),
            kind => is_type_keyword(kind),
        }
    }

    #[inline]
    pub(super) fn at_type(&self) -> bool {
        self.starts_type(self.token)
    }

    /// Whether the current name, which is no type, stands where only a type makes sense.
    fn at_unknown_type(&mut self) -> bool {
        let next = self.peek();
        matches!(next, TokenKind::Identifier | TokenKind::Star)
            || (is_type_keyword(next) && next != TokenKind::Attribute)
    }

    /// Whether a statement that starts here is a declaration.
    #[inline]
    pub(super) fn at_declaration(&mut self) -> bool {
        match self.kind() {
            TokenKind::Identifier => match self.check.meaning(self.token.name) {
                Meaning::Typedef(_) => true,
                Meaning::None | Meaning::Unknown => self.at_unknown_type() && !self.is_next_on_new_line(),
                _ => false,
            },
            TokenKind::StaticAssert => true,
            _ => self.at_type_keyword(),
        }
    }

    fn is_next_on_new_line(&mut self) -> bool {
        let next = self.next().span;
        self.are_on_different_lines(self.token.span, next)
    }

    /// specifiers = (storage-class | type-specifier | qualifier | function-specifier | alignment | attribute)*
    pub(super) fn specifiers(&mut self, context: Context) -> Specifiers {
        use TokenKind::*;
        let start = self.token.span;
        let mut specifiers = Specifiers {
            ty: Ty::ERROR,
            storage: StorageClass::None,
            is_inline: false,
            is_constexpr: false,
            is_thread_local: false,
            is_inferred: false,
            is_implied: false,
            attributes: Attributes::default(),
            span: start,
        };
        let (mut words, mut qualifiers) = (TypeWords::default(), Qualifiers::empty());
        loop {
            match self.kind() {
                // As in `_Complex _Float64`, whose second word is a typedef here.
                Identifier
                    if words.is_complex
                        && !words.has_keywords()
                        && self.check.text(self.token.name).starts_with("_Float")
                        && let Meaning::Typedef(id) = self.check.meaning(self.token.name) =>
                {
                    words.named = Some(self.check.declared[id].ty)
                }
                Identifier if words.is_empty() => match self.check.meaning(self.token.name) {
                    Meaning::Typedef(id) => words.named = Some(self.check.declared[id].ty),
                    _ if self.at_unknown_type() || (context != Context::Declaration && self.token.span == start) => {
                        self.check.unknown_type(self.token.name, self.token.span);
                        words.named = Some(Ty::ERROR);
                    }
                    _ => break,
                },
                Void | Char | Int | Int128 | Float | Double => {
                    words.has_repeat |= words.base.replace(self.token.kind).is_some()
                }
                Signed | Unsigned => words.has_repeat |= words.is_signed.replace(self.at(Signed)).is_some(),
                Short => words.shorts = words.shorts.saturating_add(1),
                Long => words.longs = words.longs.saturating_add(1),
                Const => qualifiers |= Qualifiers::CONST,
                Identifier | Star | LeftParen | RightParen | Comma | Semicolon => break,
                _ if self.rare_specifier(context, &mut specifiers, &mut words, &mut qualifiers) => continue,
                _ => break,
            }
            self.advance();
        }
        specifiers.span = self.since(start);
        specifiers.ty = self.specified_type(context, &mut specifiers, &words, start);
        if !qualifiers.is_empty() {
            specifiers.ty = self.check.qualify(specifiers.ty, qualifiers, specifiers.span);
        }
        specifiers
    }

    /// Takes one of the other specifiers, and says whether more may follow.
    #[inline(never)]
    fn rare_specifier(
        &mut self,
        context: Context,
        specifiers: &mut Specifiers,
        words: &mut TypeWords,
        qualifiers: &mut Qualifiers,
    ) -> bool {
        use TokenKind::*;
        let kind = self.token.kind;
        // As in `typedef int bool;`.
        if !words.is_empty()
            && (kind != Restrict || self.peek() != Identifier)
            && self.at_name()
            && (matches!(kind, Bool | Restrict)
                || matches!(self.peek(), Semicolon | Comma | Equal | RightParen | LeftBracket))
        {
            return false;
        }
        let named = match kind {
            Struct => self.record(TagKind::Struct),
            Union => self.record(TagKind::Union),
            Enum => self.enumeration(),
            Typeof | TypeofUnqual => self.type_of(),
            Atomic if self.peek() == LeftParen => {
                *qualifiers |= Qualifiers::ATOMIC;
                self.type_of()
            }
            Complex => {
                words.has_repeat |= std::mem::replace(&mut words.is_complex, true);
                self.advance();
                return true;
            }
            BitInt => {
                words.has_repeat |= words.base.replace(kind).is_some();
                self.advance();
                self.expect(LeftParen);
                words.width = Some(self.nested(Self::conditional));
                self.expect(RightParen);
                return true;
            }
            Alignas => return self.alignas(&mut specifiers.attributes),
            Attribute | LeftBracket => return self.attributes(&mut specifiers.attributes),
            _ => {
                match kind {
                    Bool => words.has_repeat |= words.base.replace(kind).is_some(),
                    Extension => {}
                    _ if let Some(qualifier) = qualifier(kind) => *qualifiers |= qualifier,
                    _ if is_storage_keyword(kind) => self.storage_specifier(context, specifiers),
                    _ => return false,
                }
                *qualifiers |= if kind == Constexpr { Qualifiers::CONST } else { Qualifiers::empty() };
                self.advance();
                return true;
            }
        };
        words.has_repeat |= words.named.replace(named).is_some();
        !(matches!(kind, Struct | Union | Enum) && self.starts_next_declaration())
    }

    /// After a tagged type: whether what follows can only be another declaration, so that a `;` is missing.
    pub(super) fn starts_next_declaration(&mut self) -> bool {
        use TokenKind::*;
        match self.kind() {
            Void | Char | Short | Int | Long | Float | Double | Signed | Unsigned | Struct | Union | Enum => true,
            Identifier => self.at_type() && matches!(self.peek(), Identifier | Star),
            _ => false,
        }
    }

    fn storage_specifier(&mut self, context: Context, specifiers: &mut Specifiers) {
        let (kind, span) = (self.token.kind, self.token.span);
        if context != Context::Declaration && !(context == Context::Parameter && kind == TokenKind::Register) {
            self.check.error(span, format!("`{}` is not allowed here", self.check.text(self.token.name)));
            return;
        }
        let storage = match kind {
            TokenKind::Typedef => StorageClass::Typedef,
            TokenKind::Extern => StorageClass::Extern,
            TokenKind::Static => StorageClass::Static,
            TokenKind::Register => StorageClass::Register,
            TokenKind::Auto => StorageClass::Auto,
            TokenKind::Inline => return specifiers.is_inline = true,
            TokenKind::Constexpr => return specifiers.is_constexpr = true,
            TokenKind::AutoType => return specifiers.is_inferred = true,
            TokenKind::Noreturn => return specifiers.attributes.marks |= Marks::NO_RETURN,
            _ => return specifiers.is_thread_local = true,
        };
        if std::mem::replace(&mut specifiers.storage, storage) != StorageClass::None {
            self.check
                .error(span, "a declaration has only one of `typedef`, `extern`, `static`, `auto` and `register`");
        }
    }

    #[inline]
    fn specified_type(&mut self, context: Context, specifiers: &mut Specifiers, words: &TypeWords, start: Span) -> Ty {
        if words.is_empty() {
            return self.implied_type(context, specifiers, start);
        }
        let ty = if words.is_complex || words.width.is_some() {
            self.special_number(words)
        } else {
            words.ty(self.check.types.char)
        };
        ty.unwrap_or_else(|| {
            self.check.error(specifiers.span, "these words do not name a type");
            Ty::ERROR
        })
    }

    /// A complex type or a `_BitInt`. In GNU C, `_Complex` by itself is of `double`, and its parts may be integers.
    #[cold]
    fn special_number(&mut self, words: &TypeWords) -> Option<Ty> {
        if let Some(width) = words.width {
            let is_alone =
                !words.has_repeat && !words.is_complex && words.named.is_none() && words.shorts + words.longs == 0;
            return is_alone.then(|| self.check.bit_precise_type(width, words.is_signed != Some(false)));
        }
        let part = if words.named.is_none() && !words.has_keywords() {
            Ty::DOUBLE
        } else {
            words.ty(self.check.types.char)?
        };
        if self.check.types.is_float128(part) {
            return Some(self.check.types.complex_float128());
        }
        let part = self.check.types.arithmetic(part).filter(|&part| part != Arithmetic::Bool)?;
        Some(self.check.types.complex_of(part))
    }

    /// The type of a declaration that names none.
    #[cold]
    fn implied_type(&mut self, context: Context, specifiers: &mut Specifiers, start: Span) -> Ty {
        let is_bare = self.token.span == start;
        let starts_declarator = matches!(self.kind(), TokenKind::Identifier | TokenKind::Star | TokenKind::LeftParen);
        if specifiers.storage == StorageClass::Auto
            && self.at(TokenKind::Identifier)
            && self.peek() == TokenKind::Equal
            && !self.check.options.is_c89()
        {
            (specifiers.is_inferred, specifiers.storage) = (true, StorageClass::None);
        } else if is_bare && (context != Context::Declaration || !starts_declarator) {
            self.expected(if context == Context::Declaration { "a declaration" } else { "a type" });
            return Ty::ERROR;
        }
        specifiers.is_implied = !specifiers.is_inferred;
        Ty::INT
    }

    /// qualifiers = (qualifier | attribute)*
    #[inline]
    pub(super) fn qualifiers(&mut self, attributes: &mut Attributes) -> Qualifiers {
        let mut qualifiers = Qualifiers::empty();
        loop {
            // In C89, `char *restrict = name;` declares a variable.
            if self.at(TokenKind::Restrict)
                && self.at_name()
                && matches!(self.peek(), TokenKind::Semicolon | TokenKind::Equal)
            {
                return qualifiers;
            }
            if let Some(qualifier) = qualifier(self.token.kind) {
                qualifiers |= qualifier;
                self.advance();
            } else if !self.attributes(attributes) {
                return qualifiers;
            }
        }
    }

    /// typeof = ("typeof" | "typeof_unqual" | "_Atomic") "(" (type-name | expression) ")"
    fn type_of(&mut self) -> Ty {
        let keeps_qualifiers = !self.at(TokenKind::TypeofUnqual);
        self.advance();
        self.expect(TokenKind::LeftParen);
        let ty = if self.at_type() {
            self.type_name()
        } else {
            let operand = self.expression();
            if self.check.types.is_variably_modified(self.check.ty(operand)) {
                self.check.lengths.push(operand);
            }
            self.check.ty(operand)
        };
        self.expect(TokenKind::RightParen);
        if keeps_qualifiers { ty } else { ty.unqualified() }
    }

    /// alignment = "_Alignas" "(" (type-name | constant-expression) ")"
    fn alignas(&mut self, attributes: &mut Attributes) -> bool {
        let keyword = self.advance();
        self.expect(TokenKind::LeftParen);
        let align = if self.at_type() {
            let ty = self.type_name();
            self.check.align_of_type(ty, self.since(keyword))
        } else {
            self.nested(Self::conditional)
        };
        attributes.align = attributes.align.max(self.check.alignment(align));
        self.expect(TokenKind::RightParen);
        true
    }

    /// type-name = specifiers abstract-declarator
    pub(super) fn type_name(&mut self) -> Ty {
        self.nested(|parser| {
            let specifiers = parser.specifiers(Context::TypeName);
            let declarator = parser.declarator(&specifiers, Naming::Abstract);
            parser.check.with_type_attributes(declarator.ty, &declarator.attributes)
        })
    }
}
