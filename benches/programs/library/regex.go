// Regular expressions on log lines: testing each, taking groups from each, finding all in the whole, and replacing.
package main

import (
	"fmt"
	"regexp"
	"strings"
)

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	verbs, lines := []string{"GET", "POST", "PUT", "DELETE"}, []string{}
	for i := 0; i < 40_000; i++ {
		a, b, verb := randBelow(256), randBelow(256), verbs[randBelow(4)]
		item, status := randBelow(100_000), 200+100*randBelow(4)
		lines = append(lines, fmt.Sprintf(`10.0.%d.%d user%d@example.com "%s /shop/items/%d?page=%d" %d served in time`,
			a, b, a, verb, item, b, status))
	}
	text := strings.Join(lines, "\n")
	failure := regexp.MustCompile(`(POST|PUT) \S+" 5\d\d`)
	request := regexp.MustCompile(`^(\S+) \S+ "(\w+) ([^?"]+)[^"]*" (\d+)`)
	mail, number := regexp.MustCompile(`[a-z0-9]+@[a-z]+\.(com|org)`), regexp.MustCompile(`\d{3,}`)
	total := 0
	for round := 0; round < 5; round++ {
		for _, line := range lines {
			if failure.MatchString(line) {
				total++
			}
			total += len(request.FindStringSubmatch(line)[3])
		}
		total += len(mail.FindAllStringIndex(text, -1)) + len(number.ReplaceAllString(text, "#"))
	}
	fmt.Println(total)
}
