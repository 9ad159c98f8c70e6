//! A script that caught the failure of an import has gone another way than it would in CPython.

use super::{Finding, WarningKind};
use crate::runtime::Vm;
use crate::runtime::hints::instead_of;

/// The public modules and packages that every CPython has.
const STANDARD: &str = "\
    abc antigravity argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile calendar \
    cmath cmd code codecs codeop collections colorsys compileall concurrent configparser contextlib contextvars copy \
    copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis doctest email encodings ensurepip enum \
    errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass \
    gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib importlib inspect io ipaddress \
    itertools json keyword linecache locale logging lzma mailbox marshal math mimetypes mmap modulefinder \
    multiprocessing netrc ntpath nturl2path numbers opcode operator optparse os pathlib pdb pickle pickletools \
    pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc \
    pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select \
    selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3 sre_compile sre_constants \
    sre_parse ssl stat statistics string stringprep struct subprocess symtable sys sysconfig syslog tabnanny tarfile \
    tempfile termios textwrap this threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc \
    tty turtle turtledemo types typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser \
    wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";

/// No real module has a longer name.
const LONGEST_NAME: usize = 80;

/// CPython may lack any other package too, unless scripts have parts of it here.
pub(super) fn missing(vm: &Vm, name: &str) -> Option<Finding> {
    let package = name.split('.').next().filter(|_| name.len() <= LONGEST_NAME)?;
    (vm.allowed_module(package).is_some() || STANDARD.split_ascii_whitespace().any(|standard| standard == package))
        .then(|| {
            let advice = instead_of(name).or_else(|| instead_of(package)).map(|advice| format!(" {advice}"));
            let message =
                format!("There is no {name} here, and the script went on without it, so its answer may differ.");
            (WarningKind::MissingModule, message + &advice.unwrap_or_default())
        })
}
