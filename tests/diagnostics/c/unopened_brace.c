int first(int n)
    int doubled = 2 * n;
    while (n) n--;
    return doubled;
}

int second(int n) {
    if (n)
        n++;
    } else {
        n--;
    }
    return n;
}

int main(void) { return first(1) + second(2) + third(3); }
