"""The rules on one name, sorted by the sampler that meets them."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from harness.spec.model import Call, calls
from harness.spec.rules.conditions import Condition
from harness.spec.rules.rule import Rule
from harness.spec.rules.sequences import Distinct, Ordered, Permutation
from harness.spec.rules.single_values import ValueRule
from harness.spec.rules.totals import Sum
from harness.spec.rules.whole_columns import OverRows
from harness.spec.sampling.domains import Domain, domain_of

if TYPE_CHECKING:
    from harness.spec.bounds import Bounds
    from harness.spec.model import Expr

_Kind = TypeVar("_Kind", bound=Rule)
_MANY_ROWS = 200


class Demands:
    def __init__(self, bounds: "Bounds", name: str, rules: Sequence[Rule]) -> None:
        self._bounds, self._name, self.rules = bounds, name, rules
        self.due = [rule for rule in rules if bounds.last_name(rule) == name]
        """The rules that can be checked once this name is known, and no sooner."""
        own = [rule for rule in rules if rule.names == (name,)]
        self.is_distinct = any(isinstance(rule, Distinct | Permutation) for rule in own)
        self.order = next((rule for rule in own if isinstance(rule, Ordered)), None)
        self.value_rules = [rule for rule in own if isinstance(rule, ValueRule)]
        self.sums = [rule for rule in rules if isinstance(rule, Sum)]
        self.frequencies = [rule.expr for rule in self.over_rows("frequency")]
        """The conditions on how often a value occurs."""
        self._domains: dict[bool, Domain | None] = {}

    @cached_property
    def in_shrinking(self) -> "Demands":
        """These demands, cut down to the rules to which shrinking fits a smaller input.

        A smaller input that breaks any other rule is dropped.
        """
        return Demands(self._bounds, self._name, [e for e in self.due if e.is_fitted_in_shrinking])

    @property
    def has_a_sampler(self) -> bool:
        """True if a rule relates an array's values to each other, as `distinct` and `sorted` do."""
        return bool(self.is_distinct or self.order or self.frequencies)

    def of_kind(self, kind: type[_Kind]) -> list[_Kind]:
        return [rule for rule in self.due if isinstance(rule, kind)]

    def over_rows(self, *functions: str) -> list[OverRows]:
        """The rules on this name that call one of these functions over rows, such as `xor`."""
        return [rule for rule in self.of_kind(OverRows) if calls(functions, rule.expr)]

    @cached_property
    def row_conditions(self) -> "list[Expr]":
        """The conditions that each value must meet by itself, given all the values before it."""
        found = (rule.row_condition(self._bounds.spec, self._name) for rule in self.due)
        return [each for each in found if each]

    def domain(self, rows: int) -> Domain | None:
        """The set of numbers that the name may take, such as the primes, for a
        column of so many rows.

        None where that is the whole range, and for a real or a string.
        """
        if (is_many := rows > _MANY_ROWS) not in self._domains:
            self._domains[is_many] = self._domain(is_many)
        return self._domains[is_many]

    def _domain(self, has_many_rows: bool) -> Domain | None:
        variable = self._bounds.spec.variables[self._name]
        if variable.characters or variable.decimals:
            return None
        conditions: list[Call] = [rule.expr for rule in self.of_kind(Condition)]
        for rule in self.over_rows("common divisor"):
            match rule.expr:
                case Call("=", (Call("common divisor", (self._name,)), int(divisor))) if (
                    divisor > 1
                ):
                    conditions.append(Call("=", (Call("%", (self._name, divisor)), 0)))
        low, high = map(int, self._bounds.ranges[self._name])
        return domain_of(self._name, conditions, low, high, has_many_rows)
