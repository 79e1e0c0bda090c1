"""Drawing inputs from a spec, a column at a time. Several small ones share their columns."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from harness.execution.run import clock
from harness.spec.bounds import MAX_VALUES, Bounds
from harness.spec.choosers import Chooser
from harness.spec.model import ROOT
from harness.spec.sampling.column import Column, RejectedError
from harness.spec.sampling.fitting import fit
from harness.spec.sampling.joint import Joint, JointSampler, joints
from harness.spec.values import Values, no_values
from harness.spec.writing import ends_early

_joints_of = lru_cache(64)(joints)


class Drawing:
    """The drawing of a batch of inputs, one for each chooser."""

    def __init__(self, bounds: Bounds, choosers: Sequence[Chooser], rng: Random) -> None:
        self.bounds, self.spec, self.choosers, self.rng = bounds, bounds.spec, choosers, rng
        self.values = no_values(self.spec, len(choosers))
        self._drawn_ahead: set[str] = set()
        """The names that have been drawn together with an earlier one."""

    def finished(self) -> Values:
        """Draw every name in turn, and return the values. Raises RejectedError."""
        for name in self.spec.variables:
            clock.check()
            column = self._column(name)
            if name not in self._drawn_ahead:
                self.fill(column)
            if broken := fit(column):
                raise column.rejection(broken)
        for scope in range(len(self.spec.scopes)):
            self._size(scope)
        if ends_early(self.values, self.spec.layout):
            raise RejectedError("a row equals the line that ends its repeat")
        return self.values

    def fill(self, column: Column) -> None:
        """Put first values into a name's column, and into those of the names that
        are drawn with it.
        """
        if joint := _joints_of(self.bounds).get(column.name):
            self._fill_together(joint, column)
        else:
            self.wish(column)

    def wish(self, column: Column) -> None:
        column.clear()
        parent = self.spec.scopes[column.scope].parent
        for chooser, places in zip(
            self.choosers, self.values.ranges_under(ROOT, parent), strict=True
        ):
            chooser.fill(column, places)

    def _fill_together(self, joint: Joint, first: Column) -> None:
        columns = [first, *(self._column(name, joint.names) for name in joint.names[1:])]
        for column in columns:
            if joint.needs_wishes:
                self.wish(column)
            else:
                column.clear()
        JointSampler(joint, columns, self.choosers[0].graph).draw()
        self._drawn_ahead.update(joint.names)

    def _column(self, name: str, unknown: Sequence[str] = ()) -> Column:
        self._size(self.spec.variables[name].scope)
        column = Column(self.bounds, self.values, name, self.rng, unknown=unknown)
        column.manner = self.choosers[0].manner(column)
        return column

    def _size(self, scope: int) -> None:
        for each in self.spec.path(scope)[1:]:
            if not self.values.sizes[each]:
                sizes = self.values.sizes[each] = self.values.counts(each)
                if min(sizes, default=0) < 0:
                    raise RejectedError("a block has fewer than 0 rows")
                if sum(sizes) > MAX_VALUES:
                    raise RejectedError(f"a block has more than {MAX_VALUES:,} rows")
