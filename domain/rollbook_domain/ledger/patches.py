"""RFC 6902 patches between two views. What two views share by identity costs nothing to compare."""

from typing import Any, Literal

from msgspec import UNSET, Struct


class Op(Struct, frozen=True, gc=False):
    op: Literal["add", "remove", "replace"]
    path: str
    value: Any = UNSET


def diff(old: Any, new: Any, path: str = "") -> list[Op]:
    ops: list[Op] = []
    if old is not new and old != new:
        _diff(old, new, path, ops)
    return ops


def _diff(old: Any, new: Any, path: str, ops: list[Op]) -> None:
    """Called only with values that differ."""
    kind = type(new)
    if kind is not type(old):
        ops.append(Op("replace", path, new))
    elif kind is dict:
        _diff_dicts(old, new, path, ops)
    elif kind is tuple or kind is list:
        _diff_lists(old, new, path, ops)
    # A struct that omits defaults gains and loses keys as it changes, so it is replaced whole.
    elif isinstance(new, Struct) and not new.__struct_config__.omit_defaults:
        for field, key in zip(new.__struct_fields__, new.__struct_encode_fields__, strict=True):
            before, after = getattr(old, field), getattr(new, field)
            if before is not after and before != after:
                _diff(before, after, f"{path}/{key}", ops)
    else:
        ops.append(Op("replace", path, new))


def _diff_dicts(old: dict[Any, Any], new: dict[Any, Any], path: str, ops: list[Op]) -> None:
    for key, after in new.items():
        before = old.get(key, UNSET)
        if before is UNSET:
            ops.append(Op("add", _step(path, key), after))
        elif before is not after and before != after:
            _diff(before, after, _step(path, key), ops)
    ops.extend([Op("remove", _step(path, key)) for key in old if key not in new])


def _diff_lists(old: Any, new: Any, path: str, ops: list[Op]) -> None:
    if len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            if before is not after and before != after:
                _diff(before, after, f"{path}/{index}", ops)
        return
    shorter, longer = sorted((old, new), key=len)
    extra = len(longer) - len(shorter)
    start = next((i for i, item in enumerate(shorter) if item != longer[i]), len(shorter))
    if not shorter or shorter[start:] != longer[start + extra :]:
        ops.append(Op("replace", path, new))
    elif longer is new:
        ops.extend([Op("add", f"{path}/{i}", new[i]) for i in range(start, start + extra)])
    else:
        ops.extend([Op("remove", f"{path}/{start}")] * extra)


def _step(path: str, key: object) -> str:
    return f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}"
