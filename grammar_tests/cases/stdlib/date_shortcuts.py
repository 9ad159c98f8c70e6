# The edges of reading, writing and adding dates quickly.
from datetime import date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo, available_timezones

parse = datetime.strptime
# More formats than are kept, and one that is too long to keep.
for _ in range(2):
    print([parse("5" + "x" * count, "%d" + "x" * count).day for count in [*range(20), 100]])
# Each line is an expression.
parse("2024131", "%Y%m%d"), parse("111", "%m%d"), parse("245", "%H%M"), parse("121", "%m1"), parse(" 5", "%d")
parse("123456", "%f%S"), parse("1.5", "%S.%f"), parse("24 1999", "%y %Y"), parse("1999 24", "%Y %y"), parse("t5", "T%H")
parse("+01:00:30", "%z:%S"), parse("+010030", "%z%S"), parse("+01:00:30", "%z"), parse("Z", "%z")
parse("13-1", "%m-%d")
parse("13", "%m")
parse("00", "%d")
parse("202-1", "%Y-%m")
parse("5", "%Q")
[datetime.fromisoformat("2024-03-05T10:00:00" + rest) for rest in (" +01:00", ".123456 Z", ".1234567-0130", ",5Z")]
datetime.fromisoformat("2024-03-05T10:00:00.12 Z")
datetime.fromisoformat("2024-03-05T10:00:00  Z")
datetime.fromisoformat("2024-03-05T10:00:00éZ")
datetime.fromisoformat("2024-03-05T10:00:00.")
date.fromisoformat("202é-03-05")
date.fromisoformat("2023-02-29")
date(2024, 13, 32)
[time(1, 2, 3, 4000, timezone(-timedelta(seconds=3601))).isoformat(spec) for spec in ("hours", "minutes", "seconds", "milliseconds", "auto")]
str(datetime(1, 2, 3)), date(999, 1, 9).strftime("%d %-d %e %j %y"), datetime(2024, 1, 2, 3, 4).strftime("%Y %H%M %s %_m")
timedelta(days=-999999999), timedelta(days=999999999, seconds=86399, microseconds=999999), timedelta(microseconds=-1), timedelta(True)
timedelta(days=-999999999, microseconds=-1)
timedelta(days=999999999, hours=24)
timedelta(weeks=2**63 - 1)
timedelta(days=1, hours=0.5), timedelta(weeks=2**60, days=-7 * 2**60), timedelta(0) / timedelta.min, timedelta(hours=5) * -3
timedelta.max * (2**63 - 1)
date(2023, 12, 31) + timedelta(1), date(2024, 3, 1) - timedelta(1), date.min + timedelta(3652058), date.max + timedelta(hours=23)
date.max + timedelta(1)
date.min - timedelta(1)
date.min + timedelta.max
datetime(2024, 1, 1) == datetime(2024, 1, 1, tzinfo=timezone.utc), datetime(2024, 1, 1, fold=1) == datetime(2024, 1, 1)
all(ZoneInfo(key).key == key for key in available_timezones())
datetime(2024, 2, 28, 5, fold=1) + timedelta(2), datetime(2024, 1, 1, 5) - timedelta(1), datetime.max + timedelta(0)
datetime.max + timedelta(1)
date(2024, 12, 30).isocalendar(), date(2024, 12, 30).isocalendar()[:2], date(2024, 12, 30).isocalendar()[::-1]
date(2024, 12, 30).timetuple(), date(2024, 12, 30).timetuple()[1:3], date(2024, 12, 30).isocalendar()[-1]
