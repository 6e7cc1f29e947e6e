"""Memory over 10,000 trials, and the time to rescore, verify and scan that many."""

from pathlib import Path
from tempfile import TemporaryDirectory

from _measuring import gridcast

from gridcast.runs.folder import Run, trial_journal

SCENARIOS, TRIALS = "A,C,G,J,K", 10_000


def multiply(run: Run, times: int) -> None:
    """Store each trial many times over, as repeats. The words differ, so that no cache can help."""
    for entry in run.manifest.incidents:
        journal = trial_journal(run.folder, entry.id)
        for trial in list(journal):
            for repeat in range(1, times):
                answer = trial.answer
                if answer:
                    hypotheses = tuple(
                        each.model_copy(update={"statement": f"{each.statement} Seen {repeat} times."})
                        for each in answer.hypotheses
                    )
                    answer = answer.model_copy(update={"hypotheses": hypotheses})
                journal.append(trial.model_copy(update={"repeat": repeat, "answer": answer}))
    run.manifest.design = run.manifest.design.model_copy(update={"repeats": times})
    run.manifest.files = run.file_hashes()
    run.save()


with TemporaryDirectory() as scratch:
    ladder = Path(scratch, "ladder")
    gridcast("run", "--scenarios", SCENARIOS, "--out", ladder)
    run = Run(ladder)
    for trials in (TRIALS // 10, TRIALS):
        taken = gridcast(
            *("run", "--incidents", ladder, "--investigators", "alert-only"),
            *("--repeats", trials // len(run.manifest.incidents), "--out", Path(scratch, str(trials))),
        )
        print(f"{trials:,} trials: {taken}; target: flat memory")
    multiply(run, -(-TRIALS // len(run.results)))
    rescoring = gridcast("score", ladder)
    print(f"rescoring {len(Run(ladder).results):,} ladder trials: {rescoring}; target 10 s")
    for command in ("verify", "leaks"):
        print(f"gridcast {command} on them: {gridcast(command, ladder)}")
