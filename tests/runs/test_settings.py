import pytest

from gridcast.errors import InputError
from gridcast.runs.settings import gather


@pytest.mark.parametrize("seeds", ["0-2,7", " 7, 0 - 2,", ["0..2", 7, 1], "0\N{EN DASH}2,7", [7, 2, 1, 0]])
def test_seeds_are_read_however_they_are_listed(seeds):
    assert gather(seeds=seeds).seeds == (0, 1, 2, 7)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"seeds": "4-0"}, "0-4,7"),
        ({"seeds": "-1"}, "0-4,7"),
        ({"seeds": "0-999999999"}, "limit"),
        ({"investigators": ","}, "investigators: the list is empty"),
        ({"repeats": 0}, "repeats: .* 1, not 0"),
        ({"repeets": 2}, 'did you mean "repeats"'),
        ({"estate": "kin"}, "'embedded' or 'kind'"),
        ({"max_cost": float("nan")}, "max_cost"),
        ({"models": "a/b,a/b"}, "named twice"),
        ({"models": [{"name": "mock", "label": "gpt"}]}, "label"),
        ({"api_base": "http://localhost:1"}, "needs a model"),
        ({"model": "a/b", "api_base": "localhost:8000"}, "not a URL"),
        ({"price": "3"}, "INPUT,OUTPUT"),
        ({"incidents": "x", "suite": "published"}, "suite cannot be combined"),
        ({"replay": "x", "repeats": 2}, "repeats cannot be combined"),
    ],
)
def test_a_bad_setting_gets_one_message_that_names_it(given, words):
    with pytest.raises(InputError, match=words):
        gather(**given)


@pytest.mark.parametrize(
    "setting",
    [{"api_key": "sk-secret"}, {"api_key_env": "sk-secret"}, {"api_base": "https://me:sk-secret@host"}],
)
def test_a_key_among_the_settings_is_refused_without_being_shown(setting):
    with pytest.raises(InputError) as error:
        gather(models=[{"name": "a/b", **setting}])
    assert "sk-secret" not in str(error.value)


def test_flags_override_an_experiment_file_whose_paths_are_its_own(tmp_path):
    path = tmp_path / "experiment.yaml"
    path.write_text(
        "scenarios: [A, my.yaml]\nseeds: 0-1\nrepeats: 3\nout: runs/x\n"
        "models:\n  - mock\n  - {name: a/b, concurrency: 2, price: {input: 1, output: 2}}\n"
    )
    settings = gather(path, repeats=2, timeout=5)
    assert (settings.repeats, settings.seeds, settings.out) == (2, (0, 1), tmp_path / "runs/x")
    assert settings.scenarios == ("A", str(tmp_path / "my.yaml"))
    assert [(each.label, each.concurrency, each.timeout) for each in settings.models] == [
        ("mock", 8, 5),
        ("a/b", 2, 5),
    ]


def test_a_tilde_in_an_experiment_file_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "e.yaml").write_text("out: ~/runs/x\n")
    assert gather(tmp_path / "e.yaml").out == tmp_path / "home/runs/x"


def test_a_misspelt_key_in_an_experiment_file_is_given_with_its_line(tmp_path):
    (tmp_path / "e.yaml").write_text("models:\n  - name: a/b\n    concurency: 2\n")
    with pytest.raises(InputError, match=r'e.yaml:3: .*did you mean "concurrency"'):
        gather(tmp_path / "e.yaml")
