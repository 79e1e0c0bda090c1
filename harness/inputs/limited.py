"""The generator of a problem whose reference is given only some of the valid inputs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from harness.inputs.parts import Answering, Batch, Generated, Generator, LargestInput
from harness.inputs.requests import Request, Strategy
from harness.judging.test_cases import TestGroup


@dataclass(frozen=True)
class LimitedGenerator(Generator):
    """A generator that keeps within --reference-limit, except for half of its largest inputs.

    Those still show time-outs and crashes, which need no answer.
    """

    within: Generator
    unlimited: Generator
    mutates_any_input = True

    def __str__(self) -> str:
        return str(self.unlimited)

    @property
    def strategies(self) -> Collection[Strategy]:
        return self.within.strategies

    @property
    def has_huge_inputs(self) -> bool:
        return self.unlimited.has_huge_inputs

    def input(self, seed: int) -> Iterable[bytes]:
        return self.within.input(seed)

    def largest_input(self, seed: int) -> LargestInput:
        return self.unlimited.largest_input(seed)

    def inputs_toward_bound(self, name: str, request: Request) -> Iterator[Generated]:
        return self.unlimited.inputs_toward_bound(name, request)

    def enlarged(self, examples: Sequence[bytes], request: Request) -> Iterator[Generated]:
        return self.unlimited.enlarged(examples, request)

    def generate(self, request: Request) -> Iterator[Batch | Generated | None]:
        if request.strategy is Strategy.LARGEST:
            number, is_within = divmod(request.number, 2)
            request = replace(request, number=number)
            if not is_within:
                return self.unlimited.generate(request)
        inputs = self.within.generate(request)
        return (_marked(made) if isinstance(made, Generated) else made for made in inputs)

    def mutate(self, parent: Generated, request: Request) -> Generated | None:
        if request.strategy is Strategy.GROWN:
            return self.unlimited.mutate(parent, request)
        child = self.within.mutate(parent, request)
        return child and _marked(child)

    def suite(self, seed: int, answered: Answering) -> TestGroup:
        return self.within.suite(seed, lambda made: answered(_marked(made)))

    def shortfalls(self, rounds_completed: Callable[[Strategy], int]) -> Iterable[str]:
        return self.within.shortfalls(rounds_completed)


def _marked(made: Generated) -> Generated:
    return replace(made, is_within_limit=True)
