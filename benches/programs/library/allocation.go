// Allocation: short chains of nodes replace each other at random in a table that stays alive.
package main

import "fmt"

type node struct {
	value int64
	next  *node
}

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	table := make([]*node, 20000)
	var total int64
	for i := 0; i < 1000000; i++ {
		var chain *node
		for value, length := int64(0), randBelow(20); value < length; value++ {
			chain = &node{value, chain}
		}
		slot := randBelow(20000)
		old := table[slot]
		table[slot] = chain
		for ; old != nil; old = old.next {
			total += old.value
		}
	}
	fmt.Println(total)
}
