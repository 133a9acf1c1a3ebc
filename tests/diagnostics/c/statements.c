void jumps(int n) {
    break;
    case 1: ;
    switch (n) {
    case 1: case 2: case 1: continue;
    case n: default: default: ;
    }
    switch (1.5) {}
    goto inside;
    {
        int variable[n];
    inside:
        variable[0] = 0;
    }
twice:
twice:
    if (n) int declared;
    return 1;
}
