// Big integers: a factorial, Fibonacci numbers, digits of pi by a spigot, a large power in decimal, and a modular power.
use num_bigint::BigInt;

fn main() {
    let mut factorial = BigInt::from(1);
    for i in 1..=12_000 {
        factorial *= i;
    }
    let (mut a, mut b) = (BigInt::from(0), BigInt::from(1));
    for _ in 0..60_000 {
        let sum = a + &b;
        (a, b) = (b, sum);
    }

    let (mut q, mut r, mut t, mut digit_sum) = (BigInt::from(1), BigInt::from(180), BigInt::from(60), 0);
    for i in 2..1500_i64 {
        let u = 3 * (3 * i + 1) * (3 * i + 2);
        let digit: BigInt = (&q * (27 * i - 12) + &r * 5) / (&t * 5);
        digit_sum += i64::try_from(&digit).unwrap();
        r = (&q * (5 * i - 2) + r - digit * &t) * (10 * u);
        (q, t) = (q * (10 * i * (2 * i - 1)), t * u);
    }

    let digits = BigInt::from(7).pow(300_000).to_string();
    let modulus: BigInt = BigInt::from(2).pow(2203) - 1;
    let power = BigInt::from(3).modpow(&(&modulus - 2), &modulus);
    let prime = 1_000_000_007;
    println!("{} {} {digit_sum} {} {}", factorial % prime, a % prime, &digits[..9], power % prime);
}
