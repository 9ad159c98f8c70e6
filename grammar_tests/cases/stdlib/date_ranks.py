# Dates, spans and moments compare and sort by an integer where they can. These mix the kinds that cannot.
from datetime import date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

east, paris = timezone(timedelta(hours=2)), ZoneInfo("Europe/Paris")
days = [date(2024, 12, 31) + timedelta(days=n * 37 % 101 - 50) for n in range(90)] + [date.min, date.max]
spans = [timedelta(microseconds=(n * 37 % 101 - 50) ** 7) for n in range(90)]
zoned = [datetime(2024, 10, 27, n % 5, tzinfo=(east, timezone.utc, paris)[n % 3]) for n in range(15)]
# Each line is an expression.
sorted(days)[::13], sorted(days, reverse=True)[:2]
sorted(spans)[::22], sorted(spans + [timedelta.max, timedelta.min])[::91]
sorted((day, -n) for n, day in enumerate(days + days))[:3]
[moment.isoformat() for moment in sorted(zoned)]
datetime(2024, 1, 1, 2, tzinfo=east) == datetime(2024, 1, 1, tzinfo=timezone.utc)
len({datetime(2024, 1, 1, 2, tzinfo=east), datetime(2024, 1, 1, tzinfo=timezone.utc), datetime(2024, 1, 1)})
datetime(2024, 1, 1) == datetime(2024, 1, 1, tzinfo=timezone.utc), date(2024, 1, 1) == datetime(2024, 1, 1)
datetime(2024, 1, 1) < datetime(2024, 1, 1, tzinfo=timezone.utc)
sorted(days + [datetime(2024, 1, 1)])
sorted([(day,) for day in days] + [(1,)])
sorted([timedelta(1), 1])
datetime.min.replace(tzinfo=east) < datetime.max.replace(tzinfo=east)
[day for day in days if date(2025, 1, 1) < day <= date(2025, 1, 3) != day]
[day for day in days if date.min <= day < 1]
sorted([2**53, -(2**53), 0.5, -0.0, 0, 1e308, -1e308, float("inf")]), sorted([3, 3, 3]), sorted([-2, -3, -1])
"é1"[0], "abc"[-1], "abc"[True], "é1"[1]
""[0]
