import json
def position(text):
    try:
        json.loads(text)
    except ValueError as error:
        return type(error).__name__, error.msg, error.pos, error.lineno, error.colno
cyclic = []
cyclic.append(cyclic)
value = {"b": [1, 2.0, None, True, (), {}], "a": {"é😀\n\x7f\"": float("inf")}}


class SetEncoder(json.JSONEncoder):
    def default(self, o):
        return sorted(o) if isinstance(o, set) else super().default(o)


class Tagged(json.JSONEncoder):
    def __init__(self, tag="", **options):
        super().__init__(**options)
        self.tag = tag

    def default(self, o):
        return json.JSONEncoder.default(self, o)

    def encode(self, o):
        return self.tag + super().encode(o)


# Each line is an expression.
json.dumps({"b": {2, 1}, "a": "é"}, cls=SetEncoder, indent=2, ensure_ascii=False, sort_keys=True)
json.dumps([{1}, 2], cls=SetEncoder, separators=(";", "="))
json.dumps(range(2), cls=SetEncoder)
json.dumps(range(2), cls=SetEncoder, default=list)
json.dumps([1], cls=Tagged, tag="#"), json.dumps([1, 2], cls=json.JSONEncoder, indent=1)
json.dumps(1j, cls=Tagged)
json.dumps(1, colour="red")
SetEncoder(indent=1).encode([{3}]), SetEncoder().item_separator, SetEncoder(indent=1).item_separator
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
json.loads("[nul]")
json.loads("-Inf")
