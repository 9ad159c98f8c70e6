from typing import Dict, List, Literal, Optional, Union, get_args, get_origin
print(get_args(Optional[int]), get_args(Literal["a", None]), get_args(Dict[str, None]), get_args(int | str), get_args(int), get_args(List))
print(get_origin(Optional[int]) is Union, get_origin(Literal[1]) is Literal, get_origin(List[int]), get_origin(int), get_origin(Union))
