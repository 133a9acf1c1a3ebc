// Calls through an interface: over a mixed list of shapes, which is made anew for each round.
package main

import "fmt"

var seed uint64 = 42

func randBelow(bound int64) int64 {
	seed = seed*6364136223846793005 + 1442695040888963407
	return int64(seed>>33) % bound
}

type Shape interface {
	area() int64
	grow(by int64)
}

type Square struct{ side int64 }
type Rectangle struct{ width, height int64 }
type Triangle struct{ base, height int64 }

func (s *Square) area() int64      { return s.side * s.side }
func (s *Square) grow(by int64)    { s.side += by }
func (r *Rectangle) area() int64   { return r.width * r.height }
func (r *Rectangle) grow(by int64) { r.width += by }
func (t *Triangle) area() int64    { return t.base * t.height / 2 }
func (t *Triangle) grow(by int64)  { t.height += by }

func main() {
	total := int64(0)
	for round := 0; round < 400; round++ {
		var shapes []Shape
		for i := 0; i < 2000; i++ {
			size := randBelow(100)
			switch randBelow(3) {
			case 0:
				shapes = append(shapes, &Square{size})
			case 1:
				shapes = append(shapes, &Rectangle{size, 3})
			default:
				shapes = append(shapes, &Triangle{size, 5})
			}
		}
		for step := int64(0); step < 20; step++ {
			for _, shape := range shapes {
				shape.grow(step)
				total += shape.area()
			}
		}
	}
	fmt.Println(total)
}
