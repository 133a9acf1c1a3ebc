int a = 089;
int b = 12abc;
long c = 99999999999999999999;
double d = 1e+;
double e = 0x1.8;
int f = '';
int g = 'hello';
char *h = "C:\users\me";
char *i = "\d";
/* never closed
