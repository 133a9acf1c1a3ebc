int main(void) {
    struct { char none[0], text[]; } first = {{}, "past the end"};
    struct { char text[]; } alone = {"y"};
    const char whole[] = "fine", braced[] = {"fine"};
    return first.text[0] + alone.text[0] + whole[0] + braced[0];
}
