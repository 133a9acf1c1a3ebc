// Parses a document of records into values of any shape, reads from them, and writes them out again.
package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

func main() {
	var records []string
	for id := 0; id < 5000; id++ {
		user, points, stock := randBelow(100_000), randBelow(1000), randBelow(2) == 0
		records = append(records, fmt.Sprintf(`{"id": %d, "name": "user %d", "note": "say \"hi\"", "score": %d.25, `+
			`"stock": %t, "tags": ["a", "bc", null], "at": {"x": %d, "y": -%d}}`, id, user, points, stock, user, points+1))
	}
	document := []byte("[" + strings.Join(records, ",\n") + "]")
	total, written := 0.0, 0
	for round := 0; round < 25; round++ {
		var value any
		json.Unmarshal(document, &value)
		for _, record := range value.([]any) {
			total += record.(map[string]any)["score"].(float64)
		}
		text, _ := json.Marshal(value)
		written += len(text)
	}
	fmt.Printf("%.2f %d\n", total, written)
}
