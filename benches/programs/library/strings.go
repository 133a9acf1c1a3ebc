// String building: appending to a buffer, splitting, concatenating, joining and replacing.
package main

import (
	"fmt"
	"strings"
)

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	words := []string{"a", "of", "the", "quick", "compiler", "optimisation", "register", "loop"}
	total := 0
	for round := 0; round < 40; round++ {
		var buffer strings.Builder
		for i := 0; i < 100000; i++ {
			buffer.WriteString(words[randBelow(8)])
			buffer.WriteByte(' ')
		}
		parts := strings.Split(buffer.String(), " ")
		for i, word := range parts {
			parts[i] = "<" + word + ">"
		}
		total += len(strings.ToUpper(strings.ReplaceAll(strings.Join(parts, ", "), "<the>", "THE")))
	}
	fmt.Println(total)
}
