from collections import ChainMap, Counter, OrderedDict, defaultdict
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Optional, Union


class Deal:
    pass


# Each line is an expression.
(int | None) == (int | None), (int | None) == (None | int), (int | str) != (int | None), (int | str) == int
Optional[int] == (int | None), (int | str) == Union[str, int], len({int | None, Optional[int], None | int})
date | None, Deal | int, Decimal | float
defaultdict[str, float](float), Counter[str]("aa"), OrderedDict[str, int](), ChainMap[str, int]()
[hasattr(value, "__dict__") for value in (date.min, datetime.min, Decimal(1), timedelta(1), Deal())]
