// Big integers: a factorial, Fibonacci numbers, digits of pi by a spigot, a large power in decimal, and a modular power.
package main

import (
	"fmt"
	"math/big"
)

func times(a *big.Int, n int64) *big.Int { return new(big.Int).Mul(a, big.NewInt(n)) }

func main() {
	factorial := big.NewInt(1)
	for i := int64(1); i <= 12_000; i++ {
		factorial.Mul(factorial, big.NewInt(i))
	}
	a, b := big.NewInt(0), big.NewInt(1)
	for i := 0; i < 60_000; i++ {
		a, b = b, a.Add(a, b)
	}

	q, r, t, digitSum := big.NewInt(1), big.NewInt(180), big.NewInt(60), int64(0)
	for i := int64(2); i < 1500; i++ {
		u := 3 * (3*i + 1) * (3*i + 2)
		digit := times(q, 27*i-12)
		digit.Quo(digit.Add(digit, times(r, 5)), times(t, 5))
		digitSum += digit.Int64()
		r.Add(r, times(q, 5*i-2)).Sub(r, digit.Mul(digit, t)).Mul(r, big.NewInt(10*u))
		q.Mul(q, big.NewInt(10*i*(2*i-1)))
		t.Mul(t, big.NewInt(u))
	}

	digits := new(big.Int).Exp(big.NewInt(7), big.NewInt(300_000), nil).String()
	modulus := new(big.Int).Exp(big.NewInt(2), big.NewInt(2203), nil)
	modulus.Sub(modulus, big.NewInt(1))
	power := new(big.Int).Exp(big.NewInt(3), new(big.Int).Sub(modulus, big.NewInt(2)), modulus)
	prime := big.NewInt(1_000_000_007)
	fmt.Println(factorial.Rem(factorial, prime), a.Rem(a, prime), digitSum, digits[:9], power.Rem(power, prime))
}
