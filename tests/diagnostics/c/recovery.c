int broken(int a int b) { return a + b; }

int table[] = {1, 2 3};

int main(void) {
    int a = (1 + ;
    int b = , c = 2;
    if (a > 1 {
        b = a @ 2;
    } else {
        a = broken(1, 2;
    }
    for (int i = 0; i < 3, i++) c += table[i];
    a++;
    else b++;
    retrun 0;
}
}
int fine;
puts("outside");
