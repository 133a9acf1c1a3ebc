int main() {
    std::cout << "hello" << std::endl;
}
