// run: $CC -funwind-tables $SRC -o t && ./t && $CC -O0 -g $SRC -o t && ./t
#include <stdio.h>
#include <unwind.h>
int inner(void), outer(void), main(void);
static _Unwind_Reason_Code show(struct _Unwind_Context *context, void *last_stack) {
    void *start = (void *)_Unwind_GetRegionStart(context);
    int is_interrupted;
    if (_Unwind_FindEnclosingFunction((void *)_Unwind_GetIPInfo(context, &is_interrupted)) != start || is_interrupted ||
        _Unwind_GetIP(context) <= (_Unwind_Ptr)start || _Unwind_GetCFA(context) <= *(_Unwind_Word *)last_stack)
        printf("wrong ");
    *(_Unwind_Word *)last_stack = _Unwind_GetCFA(context);
    printf("%s ", start == inner ? "inner" : start == outer ? "outer" : start == main ? "main" : "?");
    return start == main ? _URC_NORMAL_STOP : _URC_NO_REASON;
}
static _Unwind_Reason_Code go_on(struct _Unwind_Context *context, void *unused) { return _URC_NO_REASON; }
__attribute__((noinline)) int inner(void) { return _Unwind_Backtrace(show, &(_Unwind_Word){0}) == _URC_FATAL_PHASE1_ERROR; }
__attribute__((noinline)) int outer(void) { return inner() + (_Unwind_Backtrace(go_on, NULL) == _URC_END_OF_STACK); }
int main(void) { printf("%d\n", outer()); }
