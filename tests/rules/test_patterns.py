import pytest

from rules.engine.patterns import fill, pattern


@pytest.mark.parametrize(
    ("source", "target", "text", "expected"),
    [
        ("a.b($x)", "a.c[$x]", "a.b( f(1, 2), m<(i) -> (i)> ) z", "a.c[f(1, 2), m<(i) -> (i)>] z"),
        ("a.b($x)", "a.c($x)", "a.b(a.b(1))", "a.c(a.c(1))"),
        ("a.b($x)", "a.c($x)", "xa.b(1) a.bc(1) #a.b(1) a.b.c(1) a.b(1", None),
        (
            "a.b $x : $t",
            "a.c $t, $x",
            "%0 = a.b %v {k = 1 : i8}\n  : f32 loc(#l)",
            "%0 = a.c f32, %v {k = 1 : i8} loc(#l)",
        ),
        ("a.b $x : ${t:term}", "a.c", "a.b %v\n%1 = d.e %v : f32", None),
        ("a.b : ${t:term};", "a.c", "a.b : f32 to i32", None),
        ("a.b : ${t:term};", "a.c", "{ a.b : v<2xf32> } a.b : f32 return", "{ a.c } a.c return"),
        ("a.b ${d:attrs} ins", "a.c $d ins", "a.b ins a.b {k} ins", "a.c ins a.c {k} ins"),
        ("a.b ${v:value}, $v", "a.c $v", "a.b %x, %x a.b %x, %y", "a.c %x a.b %x, %y"),
        ("a.${op:min|max} $v", "b.$op ${v:values}", "a.max %x, %y a.maximum %x", "b.max %x, %y a.maximum %x"),
        ("func @", "func.func @", '"func @" @func @f func.func @f', None),
    ],
)
def test_replacing(source, target, text, expected):
    assert pattern(source, target).replace(text, lambda holes: fill(target, holes)) == (expected or text)
