// Reads the million lines that write_lines prints, and sums their last fields.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

func main() {
	lines, total := 0, 0
	input := bufio.NewScanner(os.Stdin)
	for input.Scan() {
		n, err := strconv.Atoi(strings.Fields(input.Text())[2])
		if err != nil {
			panic(err)
		}
		lines++
		total += n
	}
	fmt.Println(lines, total)
}
