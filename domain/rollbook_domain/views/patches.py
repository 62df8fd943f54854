"""RFC 6902 patches between two views. What two views share by identity costs nothing to compare."""

from itertools import compress, count, filterfalse
from operator import is_not
from typing import Any, Literal

from msgspec import UNSET, Struct
from msgspec.structs import astuple

from rollbook_domain.core.maps import replaced_in


class Op(Struct, frozen=True, gc=False):
    op: Literal["add", "remove", "replace"]
    path: str
    value: Any = UNSET


def diff(old: Any, new: Any, path: str = "") -> list[Op]:
    ops: list[Op] = []
    if old is not new:
        _diff(old, new, path, ops)
    return ops


def diff_at(path: str, key: str, old: Any, new: Any) -> list[Op]:
    """For one key of the dict at `path`. None is for a key that is missing."""
    if old is None:
        return [Op("add", _step(path, key), new)]
    return [Op("remove", _step(path, key))] if new is None else diff(old, new, _step(path, key))


def _diff(old: Any, new: Any, path: str, ops: list[Op]) -> None:
    kind = type(new)
    if kind is type(old):
        if kind is dict:
            _diff_dicts(old, new, path, ops)
            return
        if kind is tuple or kind is list:
            _diff_lists(old, new, path, ops)
            return
        # A struct that omits defaults gains and loses keys as it changes, so it is replaced whole.
        if isinstance(new, Struct) and not new.__struct_config__.omit_defaults:
            before, after, keys = astuple(old), astuple(new), new.__struct_encode_fields__
            for index in compress(count(), map(is_not, before, after)):
                if before[index] != after[index]:
                    _diff(before[index], after[index], f"{path}/{keys[index]}", ops)
            return
    if old != new:
        ops.append(Op("replace", path, new))


def _diff_dicts(old: dict[Any, Any], new: dict[Any, Any], path: str, ops: list[Op]) -> None:
    kept = len(new)
    for key in replaced_in(old, new):
        after = new[key]
        if key not in old:
            kept -= 1
            ops.append(Op("add", _step(path, key), after))
        elif old[key] != after:
            _diff(old[key], after, _step(path, key), ops)
    if kept < len(old):
        ops.extend([Op("remove", _step(path, key)) for key in filterfalse(new.__contains__, old)])


def _diff_lists(old: Any, new: Any, path: str, ops: list[Op]) -> None:
    if len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            if before is not after and before != after:
                _diff(before, after, f"{path}/{index}", ops)
        return
    if not old or not new:
        ops.append(Op("replace", path, new))
        return
    shorter, longer = sorted((old, new), key=len)
    extra = len(longer) - len(shorter)
    start = next((i for i, item in enumerate(shorter) if item != longer[i]), len(shorter))
    if shorter[start:] != longer[start + extra :]:
        ops.append(Op("replace", path, new))
    elif longer is new:
        ops.extend([Op("add", f"{path}/{i}", new[i]) for i in range(start, start + extra)])
    else:
        ops.extend([Op("remove", f"{path}/{start}")] * extra)


def _step(path: str, key: object) -> str:
    return f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}"
