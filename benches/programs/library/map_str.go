// Maps with string keys: counting, looking up and removing, in a small table and a large one.
package main

import "fmt"

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	for _, size := range []int64{1000, 200000} {
		keys := make([]string, size)
		for i := range keys {
			keys[i] = fmt.Sprintf("user-%d", randBelow(1<<30))
		}
		counts := map[string]int64{}
		for i := 0; i < 1000000; i++ {
			counts[keys[randBelow(size)]]++
		}
		var total int64
		for i := 0; i < 1000000; i++ {
			total += counts[keys[randBelow(size)]]
		}
		for i := int64(0); i < 500000; i++ {
			key := keys[randBelow(size)]
			if _, found := counts[key]; found {
				delete(counts, key)
			} else {
				counts[key] = i
			}
		}
		for _, count := range counts {
			total += count
		}
		fmt.Println(len(counts), total)
	}
}
