//! Choices between two values.

use super::prelude::*;

rules! {
    family Selects where ty != Type::Void;

    /// b ? x : y = x or y, if b is known
    (Select b x y) if let Some(is_true) = truth(b) => {if is_true { x } else { y }};
    /// b ? x : x = x
    (Select _ x x) => x;
    /// !b ? x : y = b ? y : x
    (Select (Xor b 1) x y) if is_bool(b) => (Select b y x);
    /// b ? (b ? x : y) : z = b ? x : z
    (Select b (Select b x _) z) => (Select b x z);
    /// b ? x : (b ? y : z) = b ? x : z
    (Select b x (Select b _ z)) => (Select b x z);

    /// b ? c + 1 : c = c + b
    (Select b [d] [c]) if ty.wrap(d.wrapping_sub(c)) == 1 && is_bool(b) => (Add [c] (ZeroExtend<ty> b));
    /// b ? x + 1 : x = x + b
    (Select b (Add x 1) x) if is_bool(b) => (Add x (ZeroExtend<ty> b));
    /// b ? c : c + 1 = c + !b
    (Select b [c] [d]) if ty.wrap(d.wrapping_sub(c)) == 1 && is_bool(b) => (Add [c] (ZeroExtend<ty> (Xor b 1)));
    /// b ? x : x + 1 = x + !b
    (Select b x (Add x 1)) if is_bool(b) => (Add x (ZeroExtend<ty> (Xor b 1)));

    /// x ^ (b ? y : 0) = b ? x ^ y : x, in which the `^` need not wait for b; and likewise for `|`
    (op:Xor|Or x choice@(Select b y 0)) if is_used_once(choice) && !ty.is_vector() => (Select b (op x y) x);

    /// b ? x : 0 = x & b, for truth values
    (Select b x 0) if is_bool(b) && is_bool(x) => (And x (ZeroExtend<ty> b));
    /// b ? 0 : x = x & !b, for truth values
    (Select b 0 x) if is_bool(b) && is_bool(x) => (And x (ZeroExtend<ty> (Xor b 1)));
    /// b ? 1 : x = x | b, for truth values
    (Select b 1 x) if is_bool(b) && is_bool(x) => (Or x (ZeroExtend<ty> b));
    /// b ? x : 1 = x | !b, for truth values
    (Select b x 1) if is_bool(b) && is_bool(x) => (Or x (ZeroExtend<ty> (Xor b 1)));
}
