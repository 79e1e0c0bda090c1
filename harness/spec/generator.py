"""The generator that draws valid inputs from a spec."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from random import Random

from harness.errors import UnusableError
from harness.inputs.parts import Answering, Generated, Generator, LargestInput, distinct_tests
from harness.inputs.requests import INPUTS_PER_ROUND, Request, Strategy
from harness.judging.test_cases import TestGroup
from harness.spec.bounds import MAX_VALUES
from harness.spec.choosers import Plan
from harness.spec.designs import Design, anti_hash_design, designs_toward_bound, first_designs
from harness.spec.likeness import common_rules
from harness.spec.model import ROOT, SpecError
from harness.spec.mutation import Mutation
from harness.spec.reading import read_input
from harness.spec.sampler import NEAR_A_BOUND, REJECTIONS, TRIAL_SIZE, Sampler
from harness.spec.styles import MULTIPLES, SEARCH_STYLES, SMALL_STYLES
from harness.spec.suite import family_inputs, suite_inputs
from harness.spec.tokens import InputError
from harness.spec.validator import SpecValidator
from harness.spec.values import Values
from harness.spec.writing import as_text

_MANY_REJECTED, _MUTATION_TRIES, _DESIGN_TRIES = 0.8, 6, 20
_PACKED_PER_ROUND, _PACKED_ROWS, _MEDIUM_AT_ONCE, _MOST_REMEMBERED = 2, 4000, 4, 500
_FIRST_SIZES = (1, 2, 2, 3, 3, 3)
_SMALL_SIZES = (3, 4, 2, 5, 4, 6, 3, 5, 8, 4, 7, 6)
_MEDIUM_SIZES = (12, 30, 16, 100, 10, 50, 20, 300, 14, 40, 1000, 25)
_COSTLY_SIZE, _OVERFLOWING_SIZE = 3000, 70_000
_LARGE_SIZES = (20_000, _OVERFLOWING_SIZE, 5000, MAX_VALUES)
_GROWN_SIZES = (2000, 2000, 20_000, 200_000)
_BYTES_PER_ROUND, _ROUNDS_PER_FAMILY_ROUND, _RULES_TRIED = 20_000, 3, 4


@dataclass(frozen=True)
class SpecGenerator(Generator):
    validator: SpecValidator
    mutates_any_input = True
    _last_read: dict[bytes, Values] = field(default_factory=dict, compare=False, repr=False)
    """The parsed values of the latest parents and children, each of which may be mutated again."""

    def __str__(self) -> str:
        return f"the spec {self.validator.name}"

    @property
    def strategies(self) -> list[Strategy]:
        can_pack = self.validator.spec.case_count and not self.validator.program
        return [each for each in Strategy if can_pack or each is not Strategy.PACKED]

    @property
    def has_huge_inputs(self) -> bool:
        return self.validator.bounds.most_values > _COSTLY_SIZE

    def input(self, seed: int) -> list[bytes]:
        rng = Random(seed)
        return [as_text(next(self._sampler.valid(Plan(rng.choice(_SMALL_SIZES)), rng)))]

    def largest_input(self, seed: int) -> LargestInput:
        bounds, rng = self.validator.bounds, Request(Strategy.LARGEST, seed).rng
        others = (Design.at_random(bounds, rng, ()) for _ in range(_DESIGN_TRIES**2))
        for design in chain(first_designs(bounds)[:1], others):
            if values := self._sampler.in_design(design, MAX_VALUES, rng, falls_gently=True):
                shortfalls = [
                    f"{name} is {size:,}, and the spec allows {bounds.size_bounds[name]:,}"
                    for name, size in bounds.sizes_in(values)[0].items()
                    if size < NEAR_A_BOUND * bounds.size_bounds[name]
                ]
                return LargestInput([as_text(values)], shortfalls)
        raise UnusableError(f"{self} gave no valid input at its bounds; give a --generator")

    def inputs_toward_bound(self, name: str, request: Request) -> Iterator[Generated]:
        for design in designs_toward_bound(self.validator.bounds, name):
            if made := self._to_design(design, MAX_VALUES, request, falls_gently=True):
                yield made

    def of_family(self, name: str) -> "SpecGenerator":
        if name not in self.families:
            known = f"Its families are {', '.join(self.families)}." if self.families else ""
            raise UnusableError(f"{self} has no family {name}. {known}".strip())
        return self.families[name]

    @cached_property
    def families(self) -> "dict[str, SpecGenerator]":
        """The generator of each family, but for those that a subtask or a limit rules out."""
        found = {}
        for name, validator in self.validator.of_families.items():
            with suppress(SpecError, UnusableError if validator.is_narrowed else SpecError):
                (generator := SpecGenerator(validator)).input(0)
                found[name] = generator
        return found

    def generate(self, request: Request) -> Iterator[Generated]:
        """A round of inputs. The families take every third round in turn, from the second on."""
        if not (families := list(self.families.values())):
            return self._generate(request)
        turn, step = divmod(request.number + 1, _ROUNDS_PER_FAMILY_ROUND)
        if step < _ROUNDS_PER_FAMILY_ROUND - 1:
            return self._generate(replace(request, number=request.number - turn))
        own = families[turn % len(families)]._generate(
            replace(request, number=turn // len(families))
        )
        return (replace(made, design=None) for made in own)

    def enlarged(self, examples: Sequence[bytes], request: Request) -> Iterator[Generated]:
        """Large inputs that resemble small examples, in the hope that their answers do too.

        First come largest inputs under the rules that all the examples meet, and then the examples
        themselves, grown.
        """
        bounds, rng = self.validator.bounds, request.rng
        inputs = list(filter(None, map(self._values_in, examples)))
        rules = common_rules(bounds, inputs) if inputs[1:] else []
        choices = dict.fromkeys(["\n".join(rules), *rules] if rules else [])
        for text in islice(choices, _RULES_TRIED):
            with suppress(SpecError):
                own = SpecGenerator(self.validator.with_rules(text))
                design = first_designs(own.validator.bounds)[0]
                if made := own._to_design(design, MAX_VALUES, request):
                    yield replace(made, design=None)
        for values in rng.sample(inputs, len(inputs)):
            with suppress(*REJECTIONS):
                child = Mutation(bounds, values, rng, request.hints).copied(MAX_VALUES // 2)
                [made] = self._sampler.generated(child, request.seed, is_largest=True)
                self.validator.filter(made.text, "the input", request.executor)
                yield made

    def _generate(self, request: Request) -> Iterator[Generated]:
        match request.strategy:
            case Strategy.SMALL if self._only_integer:
                return self._in_turn(request)
            case Strategy.SMALL:
                sizes = _SMALL_SIZES if request.number else _FIRST_SIZES
                return self._drawn(request, sizes, (*SMALL_STYLES, "sparse"))
            case Strategy.VARIED:
                return self._drawn(request, _FIRST_SIZES + _SMALL_SIZES, SEARCH_STYLES)
            case Strategy.MEDIUM:
                return _a_round_of(self._medium(request))
            case Strategy.PACKED:
                return self._packed(request)
            case Strategy.COSTLY:
                return _a_round_of(self._designed(request, _COSTLY_SIZE))
            case _:
                return _a_round_of(self._largest(request))

    def mutate(self, parent: Generated, request: Request) -> Generated | None:
        bounds, rng = self.validator.bounds, request.rng
        is_growing = request.strategy is Strategy.GROWN
        if isinstance(design := parent.design, Design):
            if is_growing:
                return self._to_design(design, MAX_VALUES, request)
            if len(parent.text) > _BYTES_PER_ROUND // 4 or rng.random() < 0.2:
                design = design.mutated(bounds, rng, request.hints.hash_tables)
                size = _COSTLY_SIZE if len(parent.text) > _COSTLY_SIZE else TRIAL_SIZE
                return self._to_design(design, size, request)
        if not (values := self._values_in(parent.text)):
            return None
        for _ in range(_MUTATION_TRIES):
            mutation = Mutation(bounds, values, rng, request.hints)
            with suppress(*REJECTIONS):
                child = (
                    mutation.copied(rng.choice(_GROWN_SIZES))
                    if is_growing
                    else mutation.at_random()
                )
                [made] = self._sampler.generated(child, request.seed, is_largest=is_growing)
                if made.text != parent.text:
                    self.validator.filter(made.text, "the input", request.executor)
                    if not is_growing:
                        self._remember(made.text, child)
                    return made
        return None

    def shortfalls(self, rounds_completed: Callable[[Strategy], int]) -> Iterator[str]:
        share = self._sampler.rejected_share
        if self.validator.program and share > _MANY_REJECTED:
            yield f"{share:.0%} of the inputs drawn were invalid. Give a --generator."

    def suite(self, seed: int, answered: Answering) -> TestGroup:
        groups = suite_inputs(self._sampler, seed)
        groups |= {name: family_inputs(own._sampler, seed) for name, own in self.families.items()}
        made = {
            group: [made for each in inputs for made in self._sampler.generated(each, seed)]
            for group, inputs in groups.items()
        }
        return distinct_tests(made, answered)

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(self.validator)

    def _values_in(self, text: bytes) -> Values | None:
        """The parsed values of an input. None if the spec rejects it, as a learnt one may reject a
        test.
        """
        if text not in self._last_read:
            with suppress(InputError):
                self._remember(text, read_input(self.validator.spec, text)[0])
        return self._last_read.get(text)

    def _remember(self, text: bytes, values: Values) -> None:
        if len(self._last_read) > _MOST_REMEMBERED:
            self._last_read.clear()
        self._last_read[text] = values

    def _drawn(
        self, request: Request, sizes: tuple[int, ...], styles: tuple[str, ...]
    ) -> Iterator[Generated]:
        """A round of inputs, a few of each size in turn."""
        each = INPUTS_PER_ROUND // len(_FIRST_SIZES)
        plans = []
        for index in request.indices[::each]:
            size, is_last = sizes[index // each % len(sizes)], index + each == request.indices.stop
            own = MULTIPLES if is_last and request.strategy is Strategy.VARIED else styles
            plans += [Plan(size, own, constants=request.hints.numbers)] * each
        return self._all(self._sampler.for_each(plans, request.rng, request.executor), request)

    def _all(self, batches: Iterable[Values | None], request: Request) -> Iterator[Generated]:
        for values in filter(None, batches):
            yield from self._sampler.generated(values, request.seed)

    def _medium(self, request: Request) -> Iterator[Generated]:
        rng, constants = request.rng, request.hints.numbers
        for _ in range(INPUTS_PER_ROUND // _MEDIUM_AT_ONCE):
            *sizes, last = rng.choices(_MEDIUM_SIZES, k=_MEDIUM_AT_ONCE)
            plans = [Plan(size, SEARCH_STYLES, constants=constants) for size in sizes]
            yield from self._all(self._sampler.for_each(plans, rng, request.executor, 1), request)
            yield from islice(self._designed(request, last), 1)

    def _packed(self, request: Request) -> Iterator[Generated]:
        """Inputs that each hold many small test cases, or fewer where so many break a rule."""
        rng = request.rng
        for _ in range(_PACKED_PER_ROUND):
            size = rng.choice(_SMALL_SIZES + _MEDIUM_SIZES[:3])
            plan = Plan(size, SEARCH_STYLES, constants=request.hints.numbers)
            counts = (max(1, _PACKED_ROWS // size >> shift) for shift in (0, 3, 6, 9))
            attempts = (
                self._sampler.attempt(replace(plan, test_cases=each), rng) for each in counts
            )
            yield from self._all(islice(filter(None, attempts), 1), request)

    def _largest(self, request: Request) -> Iterator[Generated]:
        """Large inputs: first those of the chosen designs, and then of random ones.

        Most are drawn just large enough for their pairs to overflow an int, as that costs far less.
        """
        bounds, number = self.validator.bounds, request.number
        varied, deep, *others = first_designs(bounds)
        first = [(varied, MAX_VALUES), *((each, _OVERFLOWING_SIZE) for each in (deep, *others))]
        first += [
            (anti_hash_design(bounds, each), MAX_VALUES) for each in request.hints.hash_tables
        ]
        first.append((deep, MAX_VALUES))
        if number < len(first) and (made := self._to_design(*first[number], request)):
            return iter([made])
        return self._designed(
            request, _LARGE_SIZES[number % len(_LARGE_SIZES)] if number else MAX_VALUES
        )

    def _designed(self, request: Request, size: int) -> Iterator[Generated]:
        for _ in range(_DESIGN_TRIES):
            design = Design.at_random(self.validator.bounds, request.rng, request.hints.hash_tables)
            if made := self._to_design(design, size, request):
                yield made

    def _to_design(
        self, design: Design, size: int, request: Request, falls_gently: bool = False
    ) -> Generated | None:
        values = self._sampler.in_design(
            design, size, request.rng, request.executor, falls_gently=falls_gently
        )
        if not values:
            return None
        [made] = self._sampler.generated(values, request.seed, request.strategy.is_large)
        return replace(made, design=design)

    @property
    def _only_integer(self) -> str | None:
        """The one name of a spec whose whole input is a single integer, or None."""
        (name, first), *others = self.validator.spec.variables.items()
        is_more = others or first.scope != ROOT or first.characters or first.decimals
        return None if is_more else name

    def _in_turn(self, request: Request) -> Iterator[Generated]:
        """The next values of an input that is one integer, in order, as random ones would miss
        some.
        """
        low, high = self.validator.bounds.ranges[str(self._only_integer)]
        plans = (Plan(1, place=place) for place in request.indices if place <= high - low)
        attempts = (self._sampler.attempt(plan, request.rng, request.executor) for plan in plans)
        return self._all(attempts, request)


def _a_round_of(inputs: Iterator[Generated]) -> Iterator[Generated]:
    """The first inputs, until they hold enough bytes for one round."""
    size = 0
    for made in inputs:
        yield made
        if (size := size + len(made.text)) >= _BYTES_PER_ROUND:
            return
