package main

import (
	"bytes"
	"fmt"
)

func depth(left int) int {
	if left == 0 {
		return 0
	}
	return depth(left-1) + 1
}

func main() {
	var a, b int
	var blocks [][]byte
	fmt.Scan(&a, &b)
	for a == 3 && len(blocks) < b {
		blocks = append(blocks, bytes.Repeat([]byte{1}, 1<<20))
	}
	switch a {
	case 1:
		fmt.Println(depth(b))
	case 2:
		fmt.Println(a / b)
	default:
		fmt.Println(a + b)
	}
}
