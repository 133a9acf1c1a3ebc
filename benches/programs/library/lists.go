// Lists: pushing, indexing, filtering, mapping and popping; then many short lists.
package main

import "fmt"

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	var total int64
	for round := 0; round < 20; round++ {
		var numbers, kept []int64
		for i := 0; i < 1000000; i++ {
			numbers = append(numbers, randBelow(1000))
		}
		for i := 1; i < len(numbers); i++ {
			numbers[i] += numbers[i-1] & 7
		}
		for _, n := range numbers {
			if n < 900 {
				kept = append(kept, 3*n+1)
			}
		}
		for len(kept) > 0 {
			total += kept[len(kept)-1]
			kept = kept[:len(kept)-1]
		}
	}
	for round := 0; round < 20; round++ {
		buckets := make([][]int64, 20000)
		for i := int64(0); i < 200000; i++ {
			b := randBelow(20000)
			buckets[b] = append(buckets[b], i)
		}
		for _, bucket := range buckets {
			if len(bucket) > 0 {
				total += int64(len(bucket)) * bucket[len(bucket)-1]
			}
		}
	}
	fmt.Println(total)
}
