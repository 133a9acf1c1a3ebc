// Channels: numbers from two threads through a bounded one, then strings to a thread that sends back their lengths.
package main

import (
	"fmt"
	"strconv"
)

func main() {
	numbers := make(chan int, 1024)
	for i := 0; i < 2; i++ {
		go func() {
			for n := 0; n < 1_000_000; n++ {
				numbers <- n
			}
		}()
	}
	total := 0
	for i := 0; i < 2_000_000; i++ {
		total += <-numbers
	}

	words, lengths := make(chan string, 1024), make(chan int, 1024)
	go func() {
		for n := 0; n < 500_000; n++ {
			words <- "message number " + strconv.Itoa(n)
		}
		close(words)
	}()
	go func() {
		for word := range words {
			lengths <- len(word)
		}
		close(lengths)
	}()
	for length := range lengths {
		total += length
	}
	fmt.Println(total)
}
