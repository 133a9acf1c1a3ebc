// A server on loopback with a thread for each connection, and four clients that each make many connections and requests.
package main

import (
	"bufio"
	"fmt"
	"net"
)

func serve(client net.Conn) {
	for lines := bufio.NewScanner(client); lines.Scan(); {
		fmt.Fprintf(client, "OK %d %s\n", len(lines.Bytes()), lines.Bytes())
	}
	client.Close()
}

func ask(address string) int {
	received := 0
	for i := 0; i < 100; i++ {
		server, _ := net.Dial("tcp", address)
		answers := bufio.NewScanner(server)
		for n := 0; n < 50; n++ {
			fmt.Fprintf(server, "GET /items/%d\n", n)
			answers.Scan()
			received += len(answers.Bytes())
		}
		server.Close()
	}
	return received
}

func main() {
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go serve(client)
		}
	}()
	counts, total := make(chan int), 0
	for i := 0; i < 4; i++ {
		go func() { counts <- ask(listener.Addr().String()) }()
	}
	for i := 0; i < 4; i++ {
		total += <-counts
	}
	fmt.Println(total)
}
