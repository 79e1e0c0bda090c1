package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var mazes, width, height int
	for fmt.Fscan(in, &mazes); mazes > 0; mazes-- {
		fmt.Fscan(in, &width, &height)
		rows := make([]string, height)
		for row := range rows {
			fmt.Fscan(in, &rows[row])
		}
		wall := strings.Repeat("#", width+1)
		grid := wall + strings.Join(rows, "#") + "#" + wall
		steps := []int{-width - 1, 1, width + 1, -1}
		start, exit := strings.Index(grid, "S"), strings.Index(grid, "E")
		for _, hand := range []int{3, 1} {
			heading, cells := 0, 1
			for cell := start; cell != exit; cells++ {
				for heading = (heading + hand) % 4; grid[cell+steps[heading]] == '#'; {
					heading = (heading + 4 - hand) % 4
				}
				cell += steps[heading]
			}
			fmt.Print(cells, " ")
		}
		cells := make([]int, len(grid))
		cells[start] = 1
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			for _, step := range steps {
				if next := queue[0] + step; grid[next] != '#' && cells[next] == 0 {
					cells[next] = cells[queue[0]] + 1
					queue = append(queue, next)
				}
			}
		}
		fmt.Println(cells[exit])
	}
}
