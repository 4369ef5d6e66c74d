"""Hand a compiled kernel its arrays and its large named tuples as bare pointers.

numba's own arrays take seven words, and test each index's sign. It also copies every field of a
tuple at each call, which for a whole cast costs more than the work that most helpers do.
"""

from collections.abc import Callable
from typing import Any

from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate

_MOST_FIELDS_TO_COPY = 12


class Shared(types.Type):  # type: ignore[misc]
    """The address of a named tuple. Kernels read its fields by name, as they would the tuple's."""

    def __init__(self, whole: Any) -> None:
        self.whole = whole
        super().__init__(f"Shared({whole})")


@extending.register_model(Shared)
class _Address(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, kind: Shared) -> None:
        super().__init__(models, kind, models.lookup(kind.whole).get_value_type().as_pointer())


@extending.infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Shared

    def generic_resolve(self, kind: Shared, name: str) -> Any:
        return kind.whole[kind.whole.fields.index(name)]


@extending.lower_getattr_generic(Shared)
def _field(context: Any, builder: Any, kind: Shared, address: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, address, 0, kind.whole.fields.index(name)))


@extending.intrinsic
def as_pointers(typing: Any, given: Any) -> tuple[Any, Callable[..., Any]]:
    """A kernel's arguments, made bare. They last until the function that calls this returns."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def strip(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            if not isinstance(kind, types.BaseTuple):
                return value
            items = [strip(each, builder.extract_value(value, i)) for i, each in enumerate(kind)]
            if isinstance(bare := _bare(kind), Shared):
                whole = context.make_tuple(builder, bare.whole, items)
                return cgutils.alloca_once_value(builder, whole)
            return context.make_tuple(builder, bare, items)

        return strip(given, values[0])

    return _bare(given)(given), generate


def _bare(kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        named = getattr(kind, "instance_class", None)
        whole = types.BaseTuple.from_types([_bare(each) for each in kind], named)
        return Shared(whole) if named and len(whole) > _MOST_FIELDS_TO_COPY else whole
    return types.CPointer(kind.dtype) if isinstance(kind, types.Array) else kind
