import calendar
import copy
import time as clock
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

from dateutil import parser
from dateutil.relativedelta import FR, relativedelta

york = ZoneInfo("America/New_York")
twice = datetime(2024, 11, 3, 1, 30, tzinfo=york)
skipped = datetime(2024, 3, 10, 2, 30, tzinfo=york)
noon = datetime(2024, 2, 29, 12, 5, 9, 1200)

# Each line is an expression.
date(2023, 2, 29)
date(10000, 1, 1)
date.max + timedelta(1)
date.min, datetime.max, time.max, timedelta.min, timedelta.max, timezone.min
date(2024, 1, 1) < noon
date(2024, 2, 29) == noon, isinstance(noon, date), type(noon)
noon - date(2024, 1, 1)
noon < twice
date(2024, 3, 1) - timedelta(hours=1), timedelta(hours=30) + date(2024, 3, 1)
date(2021, 1, 3).isocalendar(), date(2021, 1, 3).isocalendar().week, date(2021, 1, 3).isocalendar()[:2]
date.fromisocalendar(2021, 53, 1)
date.fromordinal(739000), datetime.fromordinal(739000), date.fromtimestamp(-0.5)
noon.replace(year=2023)
noon.replace(day=1, microsecond=0, tzinfo=UTC), noon.time(), noon.timetuple()
noon.isoformat(" ", "milliseconds"), str(noon), noon.ctime()
f"{noon:%a %-d %B %Y, %I:%M %p %j %U %V %f %%} {noon.date()} {noon.time():%H}"
datetime.combine(noon, time(9, tzinfo=york)), time.fromisoformat("T04:05:06.5-01:00")
datetime.fromisoformat("2024-03-05T14:30:00.000+0000"), datetime.fromisoformat("2024-W10-2 14")
datetime.fromisoformat("03/05/2024")
datetime.fromisoformat("20240305T1453015")
datetime.fromisoformat(None)
date.fromisoformat("2024-03-05T00:00")
date.fromisoformat("2024030514")
date.fromisoformat("2024-W1072")
datetime.fromisoformat("2024-03-05 14:30:15 +0100")
datetime.fromisoformat("2024-03-05 14:30:15.123 +0100")
datetime.fromtimestamp(1709649000000)
datetime.fromtimestamp(-1.0000005, UTC), datetime.fromtimestamp(1730615400, york)
datetime.strptime("5 mar 24 12:01 am", "%d %b %y %I:%M %p")
datetime.strptime("2024131", "%Y%m%d"), datetime.strptime("+103008-75", "%z%d-%y")
datetime.strptime("2024-03-05T01:02:03.5Z", "%Y-%m-%dT%H:%M:%S.%f%z")
datetime.strptime("2024 10 1", "%Y %W %w"), datetime.strptime("2020-53-7", "%G-%V-%u")
datetime.strptime("2024-03-05 10:00", "%Y-%m-%d")
datetime.strptime("2024-13-05", "%Y-%m-%d")
datetime.strptime("2024", "%Q")
datetime.strptime("5", "%-d")
datetime.strptime(None, "%Y")
timedelta(days=-1, hours=0.5), str(timedelta(seconds=-1.5)), timedelta(microseconds=2.5), timedelta(microseconds=1.5)
timedelta(1) / 7, timedelta(1) * 0.1, timedelta(1) // timedelta(hours=5), divmod(timedelta(1), timedelta(hours=-5))
timedelta(1) / 0
timedelta(days=10**9)
sum([timedelta(1), timedelta(2)])
twice.utcoffset(), twice.replace(fold=1), twice.replace(fold=1).tzname(), twice == twice.astimezone(UTC)
skipped.isoformat(), skipped.replace(fold=1).isoformat(), skipped.astimezone(UTC)
twice + timedelta(1) - twice, (twice + timedelta(1)).astimezone(UTC) - twice
datetime(2500, 7, 1, tzinfo=york).tzname(), str(york), york.key, york is ZoneInfo("America/New_York")
ZoneInfo("Mars/Olympus")
timezone(timedelta(hours=-8), "PST"), str(timezone(timedelta(minutes=330))), timezone(timedelta(0)) is UTC
timezone(timedelta(1))
len({noon.replace(tzinfo=UTC), noon.replace(tzinfo=UTC).astimezone(york), noon})
calendar.monthrange(2024, 2), f"{calendar.monthrange(2024, 2)[0]}", calendar.day_abbr[calendar.weekday(2024, 2, 1)]
list(calendar.month_abbr).index("Mar"), calendar.month_name[1:3], calendar.leapdays(1900, 2024), calendar.MONDAY + 1
calendar.monthrange(2024, 13)
calendar.month(2024, 2), calendar.Calendar(calendar.SUNDAY).monthdayscalendar(2015, 2)
calendar.timegm(noon.timetuple()), clock.strftime("%F %T", clock.gmtime(86399)), clock.strptime("2024", "%Y").tm_wday
date(2024, 1, 31) + relativedelta(months=1), noon - relativedelta(years=1), noon + relativedelta(day=31, weekday=FR(-1))
relativedelta(date(2024, 3, 1), date(1990, 12, 31)), relativedelta(hours=-50).days, relativedelta(months=5) * 3
parser.parse("March 5th, 2024 2:30 PM"), parser.parse("05/03/2024", dayfirst=True), parser.parse("13/3/2024")
parser.parse("Tue, 05 Mar 2024 14:30:00 -0800"), parser.isoparse("2024-03-05T24:00Z"), parser.isoparse("2024-03")
parser.parse("2023-02-29")
parser.parse("not a date")
parser.parse("")
[date.fromordinal(n) for n in (1, 146097, 146098, 730179, 3652059)]
date.fromordinal(3652060)
date.fromordinal(2**31 - 1)
date.fromordinal(2**31)
date.fromordinal(-2**31)
date.fromordinal(-2**31 - 1)
copy.copy(date(2025, 1, 1).isocalendar()), copy.deepcopy(date(2025, 1, 1).isocalendar())
[datetime.strptime(text, "%Y-%m-%d %H:%M:%S") for text in ("2025-03-04 05:06:07", "2025-3-04  5:6:07", "2025-03- 4\t05:06:7")]
datetime.strptime("2025-13-04", "%Y-%m-%d")
datetime.strptime("2025-00-04", "%Y-%m-%d")
datetime.strptime("2025-01-39", "%Y-%m-%d")
datetime.strptime("2025é03t7", "%Yé%mT%H"), datetime.strptime("25-131", "%y-%m%d")
