// Writes a file of log lines, and then streams through it several times, a line at a time.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	path := fmt.Sprintf("/dev/shm/file_lines.%d", os.Getpid())
	file, _ := os.Create(path)
	writer, levels := bufio.NewWriter(file), []string{"INFO", "INFO", "WARN", "ERROR"}
	for i := 0; i < 400_000; i++ {
		fmt.Fprintf(writer, "%d %s GET /items/%d took %d\n", i, levels[randBelow(4)], randBelow(100_000), randBelow(900))
	}
	writer.Flush()
	file.Close()
	errors, bytes := 0, 0
	for round := 0; round < 10; round++ {
		source, _ := os.Open(path)
		for lines := bufio.NewScanner(source); lines.Scan(); {
			line := lines.Text()
			bytes += len(line)
			if _, rest, _ := strings.Cut(line, " "); strings.HasPrefix(rest, "ERROR") {
				errors++
			}
		}
		source.Close()
	}
	os.Remove(path)
	fmt.Println(errors, bytes)
}
