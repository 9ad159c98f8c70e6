import csv, io, json
def written(rows, *dialect, **options):
    file = io.StringIO()
    csv.writer(file, *dialect, **options).writerows(rows)
    return file.getvalue()
def dicts(rows, **options):
    file = io.StringIO()
    writer = csv.DictWriter(file, ["a", "b"], **options)
    return writer.writeheader(), writer.writerows(rows), file.getvalue()
file = io.StringIO("one\ntwo\r\né")
reader = csv.DictReader(io.StringIO("a,b\n\n1\n1,2,3\n"), restval="-")
csv.register_dialect("pipes", delimiter="|")
# Each line is an expression.
file.readline(), file.tell(), file.read(2), list(file), file.read(), file.seek(1), file.write("NE"), file.getvalue(), file.truncate(), file.getvalue()
file.seek(5), print(1, 2, file=file), json.dump([1], file), file.writelines(["a", "b"]), file.getvalue(), file.seek(0, io.SEEK_END), file.closed
[io.StringIO("a\rb\r\nc\n", newline).readlines() for newline in (None, "", "\n", "\r", "\r\n")]
file.write(1)
file.seek(-1)
file.__enter__() is file, file.__exit__(None, None, None), file.closed
file.getvalue()
list(csv.reader(io.StringIO('a,"b ""c""\nd",\n\n"e"f, "g"\n"open')))
list(csv.reader(["1; 'a;b';c\\;d"], delimiter=";", quotechar="'", escapechar="\\", skipinitialspace=True)), list(csv.reader(["a|b"], "pipes")), list(csv.reader(["a\tb"], csv.excel_tab))
[list(csv.reader(['1,"2",,""'], quoting=quoting)) for quoting in (csv.QUOTE_NONNUMERIC, csv.QUOTE_NONE, csv.QUOTE_STRINGS, csv.QUOTE_NOTNULL)]
list(csv.reader(['"a"b'], strict=True))
list(csv.reader(["a\nb"]))
list(csv.reader([1]))
list(csv.reader(["a" * 200000]))
reader.line_num, reader.fieldnames, list(reader), reader.line_num, list(csv.DictReader(["1,2"], fieldnames=iter("x"), restkey="more")), csv.DictReader([]).fieldnames
written([["a,b", 'q"', None, 1.5, "x\ny"], [""], []]), written([["a", 1]], "unix"), written([["a,b"]], quoting=csv.QUOTE_NONE, escapechar="\\", lineterminator="\n")
[written([["a", 1, None, ""]], quoting=quoting) for quoting in (csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC, csv.QUOTE_STRINGS, csv.QUOTE_NOTNULL)]
written([["a,b"]], quoting=csv.QUOTE_NONE)
written([1])
written([], delimiter="ab")
written([], delimiter='"')
written([], "missing")
written([], separator=",")
dicts([{"b": 1}]), dicts([{"a": 1, "c": 2}], extrasaction="ignore", restval=0), csv.list_dialects(), csv.get_dialect("pipes").delimiter
dicts([{"c": 2}])
