import json
def position(text):
    try:
        json.loads(text)
    except ValueError as error:
        return type(error).__name__, error.msg, error.pos, error.lineno, error.colno
cyclic = []
cyclic.append(cyclic)
value = {"b": [1, 2.0, None, True, (), {}], "a": {"é😀\n\x7f\"": float("inf")}}
# Each line is an expression.
json.dumps(value), json.dumps(value, indent=2, sort_keys=True), json.dumps(value, separators=(",", ":"), ensure_ascii=False), json.dumps([1], indent="\t"), json.dumps([1], indent=0)
json.dumps({1: 0, 2.5: 0, None: 0, False: 0}), json.dumps({(1,): 0, "a": 1}, skipkeys=True), json.dumps({1}, default=list)
json.dumps({(1,): 0})
json.dumps({1})
json.dumps(cyclic)
json.dumps(float("nan"), allow_nan=False)
json.loads(' {"a": [1, -0, 1.0, 1e2, 12345678901234567890, NaN, "\\ud83d\\ude00\\/\\n"], "a2": {}, "a2": null} ')
json.loads("[1.10, 2]", parse_float=str, parse_int=float), json.loads('{"a": {"b": 1}}', object_hook=len), json.loads('{"a": 1, "a": 2}', object_pairs_hook=list)
[position(text) for text in ("", "[1,]", '{"a": 1,\n}', "{'a': 1}", '{"a" 1}', "[1 2]", "01", "1.", "-", '"é', '"\n"', '"\\x"', '"\\u12"', "[tru]")]
json.loads(None)
json.loads("[")
