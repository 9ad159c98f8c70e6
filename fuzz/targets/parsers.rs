//! The parsers that puffadder has of its own. The first byte picks one, and the rest is up to two lines of text for it.

#![no_main]

use std::sync::LazyLock;

use puffadder::{Interpreter, Response, Script};
use puffadder_fuzz::{check, check_source, interpreter};

/// Each script finds the lines in `a` and `b`.
const PARSERS: &[(u8, &str)] = &[
    (
        b'r',
        "import re\np = re.compile(a)\n[p.findall(b), p.fullmatch(b), p.split(b), re.search(a, b, re.I | re.X | re.M)]",
    ),
    (b's', "import re\nre.sub('(?P<name>a)|(b)|', a, b)"),
    (b'd', "from datetime import datetime\ndatetime.strptime(b, a)"),
    (b'D', "from datetime import *\n[t.strftime(a) for t in (datetime.min, datetime.now(UTC), date.max, time.max)]"),
    (
        b'i',
        "from datetime import *\nfrom dateutil.parser import *\neach(lambda t: t(a), date.fromisoformat, time.fromisoformat, datetime.fromisoformat, isoparse)",
    ),
    (b'p', "from dateutil.parser import parse\neach(lambda f: parse(a, fuzzy=f, dayfirst=bool(b)), False, True)"),
    (
        b'n',
        "from decimal import Decimal\nfrom fractions import Fraction\neach(lambda t: t(a), int, float, complex, Decimal, Fraction, float.fromhex, lambda a: int(a, 0))",
    ),
    (
        b'e',
        "from decimal import Decimal as D\nx, y = D(a), D(b)\neach(lambda f: f(y), x.__add__, x.__mul__, x.__truediv__, x.__mod__, x.__pow__, x.quantize)",
    ),
    (
        b'F',
        "from decimal import Decimal as D\nfrom fractions import Fraction as F\neach(lambda v: format(v, a), -12345, 10**30, 1234.5, 1e-300, 'é', 1j, D('-1234.50'), F(1, 3))",
    ),
    (
        b't',
        "import string\neach(lambda f: f(), lambda: a.format(1.5, b, a=rows), lambda: a % (1.5, b), lambda: a % rows[0], lambda: string.Template(a).substitute(a=b))",
    ),
    (
        b'c',
        "import csv, io\neach(lambda strict: list(csv.reader(io.StringIO(a + '\\n' + b), strict=strict, escapechar='\\\\')), False, True)",
    ),
    (b'j', "import json\njson.dumps(json.loads(a), indent=b or None)"),
    (
        b'b',
        "import base64\neach(lambda f: f(a.encode()), base64.b64decode, lambda raw: raw.decode(b), lambda raw: bytes.fromhex(a).decode(b, 'replace'))",
    ),
];

/// Keeps an exception from hiding the parsers that come after it.
const EACH: &str = "
def each(function, *arguments):
    for argument in arguments:
        try: print(repr(function(argument)))
        except Exception as error: print(repr(error))
a, b = lines
";

static INTERPRETER: LazyLock<Interpreter> = LazyLock::new(interpreter);
static SCRIPTS: LazyLock<Vec<Script>> = LazyLock::new(|| {
    PARSERS
        .iter()
        .map(|(_, script)| Script::compile(&format!("{EACH}{script}")).expect("the script is valid"))
        .collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, text)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    if let Some(position) = PARSERS.iter().position(|&(letter, _)| letter == choice) {
        let lines = Response::from_serialize(&text.split_once('\n').unwrap_or((&text, ""))).expect("text serializes");
        check(&INTERPRETER.clone().input("lines", lines), &SCRIPTS[position]);
    } else {
        check_source(&INTERPRETER, &format!("a, b = 1.5, 'é'\nf\"\"\"{text}\"\"\""));
    }
});
