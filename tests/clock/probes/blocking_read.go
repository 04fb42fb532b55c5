// Each round wakes a goroutine from a read that blocks its thread, and rolls dice.
package main

import (
	"fmt"
	"math/rand"
	"syscall"
	"time"
)

func main() {
	var pipe [2]int
	syscall.Pipe(pipe[:])
	go func() {
		for {
			syscall.Read(pipe[0], make([]byte, 1))
		}
	}()
	for round := 0; round < 100; round++ {
		time.Sleep(time.Second)
		syscall.Write(pipe[1], []byte{1})
		fmt.Println("rolls", rand.Intn(1000), time.Now().UnixNano())
	}
	fmt.Println("done")
	time.Sleep(time.Hour)
}
