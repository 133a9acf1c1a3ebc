// Formatting: integers, padded strings, and floats both rounded and shortest.
package main

import "fmt"

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	names := []string{"ash", "birch", "cedar", "elm"}
	total := 0
	for id := 0; id < 1000000; id++ {
		name, flags := names[id%4], randBelow(1<<24)
		price := float64(2*randBelow(1000000)+1) / 1994.0
		line := fmt.Sprintf("%8d %-6s %06x %.2f %v", id, name, flags, price, price)
		total += len(line) + int(line[len(line)-1])
	}
	fmt.Println(total)
}
