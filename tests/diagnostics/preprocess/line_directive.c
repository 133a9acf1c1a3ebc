#line 40 "grammar.y"
int value = missing;
