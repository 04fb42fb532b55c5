// Rounds from a time.Ticker, in a goroutine for each player.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"math/rand"
	"net"
	"time"
)

func readLines(connection net.Conn, lines chan<- string) {
	for scanner := bufio.NewScanner(connection); scanner.Scan(); {
		lines <- scanner.Text()
	}
	close(lines)
}

func serve(connection net.Conn) {
	defer connection.Close()
	lines := make(chan string)
	go readLines(connection, lines)
	for _, question := range []string{"Name: ", "Password: ", "Command: "} {
		fmt.Fprint(connection, question)
		<-lines
	}
	hp, rolling := 10, false
	prompt := func(before string) { fmt.Fprintf(connection, "%sHP: %d/30> ", before, hp) }
	rounds := time.NewTicker(5 * time.Second)
	defer rounds.Stop()
	prompt("")
	for {
		select {
		case line, open := <-lines:
			if !open {
				return
			}
			rolling = rolling || line == "roll"
			prompt("You typed: " + line + "\r\n")
		case <-rounds.C:
			hp = min(hp+1, 30)
			if rolling {
				fmt.Fprintf(connection, "\r\nYou roll %d.", rand.Intn(1000000))
			}
			prompt("\r\n")
		}
	}
}

func main() {
	host, port := flag.String("host", "127.0.0.1", ""), flag.String("port", "", "")
	flag.Parse()
	listener, err := net.Listen("tcp", net.JoinHostPort(*host, *port))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Listening on", listener.Addr())
	for {
		if connection, err := listener.Accept(); err == nil {
			go serve(connection)
		}
	}
}
