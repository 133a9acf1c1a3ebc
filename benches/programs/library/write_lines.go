// Writes a million lines to standard output.
package main

import (
	"bufio"
	"fmt"
	"os"
)

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
	defer out.Flush()
	for id := 0; id < 1000000; id++ {
		fmt.Fprintf(out, "%d item %d\n", id, randBelow(1000000000))
	}
}
