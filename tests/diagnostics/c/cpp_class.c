class Shape {
public:
    virtual double area() const = 0;
};
