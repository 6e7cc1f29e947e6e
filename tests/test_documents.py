import pytest

from gridcast import documents
from gridcast.errors import InputError


class Leg(documents.Strict):
    length: int


class Table(documents.Strict):
    name: str
    legs: tuple[Leg, ...] = ()


def load(tmp_path, text):
    path = tmp_path / "my.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return documents.load(path, Table)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = "name: café\r\nlegs:\r\n  - length: 3\r\n".encode(encoding)
    assert load(tmp_path, text) == Table(name="café", legs=(Leg(length=3),))


BOMB = "a0: &a0 [x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 6)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: a\nlegs:\n  - lenght: 3\n", 'my.yaml:3: unknown key "lenght"; did you mean "length"?'),
        ("name: a\nlegs:\n  - length: 1\n  - length: long\n", "my.yaml:4: length: "),
        ("legs: []\n", 'my.yaml:1: "name" is missing'),
        ("name: a\nname: b\n", 'my.yaml:2: "name" is given twice'),
        ("name: a\nlegs: [\n", "my.yaml:3: broken YAML"),
        ("name: a\nlegs:\n\t- length: 1\n", "my.yaml:3: broken YAML: this line has a tab"),
        ("name: a\nlegs:\n\u00a0 - length: 1\n", "my.yaml:3: a no-break space"),
        ("just words", "expected keys and values"),
        ("# nothing\n", "the file is empty"),
        (b"name: caf\xe9 noir\n", "not UTF-8"),
        (BOMB, "counting aliases"),
        ("&loop [*loop]", "counting aliases"),
        ("[" * 40 + "]" * 40, "nested deeper"),
        ("- " * 50_000 + "x", "nest"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError) as refusal:
        load(tmp_path, text)
    assert message in str(refusal.value)
