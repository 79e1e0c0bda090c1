"""What the name of a handed-in file says about it."""

import posixpath
import re

_TEST_NAME = re.compile(
    r"(?:^|/)(?:(?i:tests?/|__tests__/|test(?:[_\d-]|s?\.|er\.))|Test[A-Z])"
    r"|(?:[_.](?i:tests?|spec)|Test(?:s|er)?)\.\w+$"
)
_TESTING_AID = re.compile(
    r"(?i)(?:.*[-_ .])?(?:brute(?:[-_ ]?force)?|naive|slow|stress(?:[-_ ]?test)?)(?:[-_ .].*|\d*)"
    r"|(?:gen(?:erat(?:e|or))?|check(?:er)?|validator|interactor)\d*"
)
_DOCUMENT = re.compile(
    r"(?i)(?:^|/)(?:makefile|readme|license|requirements|cmakelists|mvnw|gradlew)(?:\.txt)?$"
    r"|\.(?:pdf|md|docx?|odt|png|jpe?g|gif|svg|in|out|ans|dat|log|csv|json|ya?ml|xml|toml|ini|cfg"
    r"|o|obj|exe|class|jar|pyc|iml|properties|gradle|lock|bat|cmd|sln|vcxproj|cbp|layout|depend)$"
    r"|Zone\.Identifier$"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")


def stem_of(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]


def words_of(name: str) -> list[str]:
    """The words of a name in lowercase, whether capitals or signs part them."""
    return [word.casefold() for word in _WORD.findall(name)]


def name_key(name: str) -> str:
    """A name without its case and separators, so that max-gap, max_gap and MaxGap are equal."""
    return "".join(words_of(name))


def ends_with(path: str, name: str) -> bool:
    """True if a name, perhaps with some folders, is the end of a path, in any case.

    A name that starts with a slash must be the whole path.
    """
    name = posixpath.normpath(name.replace("\\", "/"))
    if name.startswith("/"):
        return f"/{path}" == name
    return f"/{path}".casefold().endswith(f"/{name}".casefold())


def is_test(name: str) -> bool:
    """True for a file that is named as a unit test is, such as test_a.py or tests/a.c."""
    return _TEST_NAME.search(name) is not None


def is_test_or_aid(name: str) -> bool:
    """True for a unit test, and for a file with a name such as brute.py or gen.cpp.

    A name such as test1.py is not enough, since it may mean the course's first test.
    """
    is_numbered = re.fullmatch(r"(?i)test[-_]?\d+\.\w+", name) is not None
    return (is_test(name) and not is_numbered) or _TESTING_AID.fullmatch(stem_of(name)) is not None


def is_document(name: str) -> bool:
    """True for a kind of file that holds no program: a document, a picture, data or a build's."""
    return _DOCUMENT.search(name) is not None
