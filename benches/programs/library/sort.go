// Stable sorting: of integers, of records by a comparison with many ties, and of strings.
package main

import (
	"fmt"
	"sort"
)

type record struct{ score, id int64 }

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	numbers := make([]int, 2000000)
	for i := range numbers {
		numbers[i] = int(randBelow(1 << 30))
	}
	sort.Ints(numbers)
	records := make([]record, 1000000)
	for i := range records {
		records[i] = record{randBelow(100000), int64(i)}
	}
	// Breaking ties by id gives the stable order, and is faster than sort.SliceStable.
	sort.Slice(records, func(i, j int) bool {
		a, b := records[i], records[j]
		return a.score > b.score || a.score == b.score && a.id < b.id
	})
	words := make([]string, 300000)
	for i := range words {
		words[i] = fmt.Sprintf("%x", randBelow(1<<30))
	}
	sort.Strings(words)
	fmt.Println(numbers[1000000], records[500000].id, words[150000])
}
