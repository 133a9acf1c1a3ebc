// Calls through an interface: over a mixed list of shapes, which is made anew for each round.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i64 % bound
    }
}

trait Shape {
    fn area(&self) -> i64;
    fn grow(&mut self, by: i64);
}

struct Square(i64);
struct Rectangle(i64, i64);
struct Triangle(i64, i64);

impl Shape for Square {
    fn area(&self) -> i64 {
        self.0 * self.0
    }
    fn grow(&mut self, by: i64) {
        self.0 += by;
    }
}

impl Shape for Rectangle {
    fn area(&self) -> i64 {
        self.0 * self.1
    }
    fn grow(&mut self, by: i64) {
        self.0 += by;
    }
}

impl Shape for Triangle {
    fn area(&self) -> i64 {
        self.0 * self.1 / 2
    }
    fn grow(&mut self, by: i64) {
        self.1 += by;
    }
}

fn main() {
    let mut random = Random(42);
    let mut total = 0;
    for _ in 0..400 {
        let mut shapes: Vec<Box<dyn Shape>> = Vec::new();
        for _ in 0..2000 {
            let size = random.below(100);
            shapes.push(match random.below(3) {
                0 => Box::new(Square(size)),
                1 => Box::new(Rectangle(size, 3)),
                _ => Box::new(Triangle(size, 5)),
            });
        }
        for step in 0..20 {
            for shape in &mut shapes {
                shape.grow(step);
                total += shape.area();
            }
        }
    }
    println!("{total}");
}
