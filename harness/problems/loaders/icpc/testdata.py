"""A package's data/ folder, as a suite."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from harness.errors import UnusableError
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.loaders.icpc.settings import Settings, refuse_unsupported_tests
from harness.problems.test_files import stored_case, test_files

_SAMPLE_WEIGHT = 5 / 95  # Without points of its own, a package gives full marks only for `AC`.
_GROUP_FILES = ("test_group.yaml", "testdata.yaml")
_VALIDATOR_KEYS = ("output_validator_args", "output_validator_flags")


def read_tests(root: Path, problem: Settings) -> TestGroup:
    data, constants = root / "data", problem.section("constants")

    @cache
    def settings_of(folder: Path) -> Settings:
        path = next((folder / name for name in _GROUP_FILES if (folder / name).is_file()), None)
        return Settings.read(path or folder / _GROUP_FILES[0], root, constants)

    def arguments(given: Path) -> tuple[str, ...]:
        own = Settings.read(given.with_suffix(".yaml"), root)
        layers = [own, *(settings_of(each) for each in given.parents if each.is_relative_to(data))]
        for layer in layers:
            refuse_unsupported_tests(layer)
        given_in = (s.words(key) for s in layers for key in _VALIDATOR_KEYS if key in s.values)
        return problem.words("validator_flags") + next(given_in, ())

    grouped: dict[str, list[TestCase]] = {}
    for name, given, answer in test_files(data):
        top, *rest = name.split("/")
        if top in ("sample", "secret") and rest:
            for path in filter(None, (given, answer)):
                if not path.resolve().is_relative_to(root.resolve()):
                    raise UnusableError(f"{path} is a link that leads out of the package")
            group = f"secret/{rest[0]}" if top == "secret" and rest[1:] else top
            case = replace(stored_case(given, answer), checker_arguments=arguments(given))
            grouped.setdefault(group, []).append(replace(case, name=name))
    if not grouped:
        raise UnusableError("the package has no tests in data/sample or data/secret")

    weights = {name: _points(settings_of(data / name)) for name in grouped if name != "sample"}
    if not any(weights.values()):
        weights = {"sample": _SAMPLE_WEIGHT * len(weights) or 1} | dict.fromkeys(weights, 1.0)
    return TestGroup("", tuple(TestGroup(n, tuple(grouped[n]), weights.get(n, 0)) for n in grouped))


def _points(group: Settings) -> float:
    """What a scoring problem gives for the group, in whichever format."""
    places = (group, "max_score"), (group.section("scoring"), "score"), (group, "accept_score")
    for settings, key in places:
        if settings.values.get(key, "unbounded") != "unbounded":
            return settings.number(key)
    return 0
