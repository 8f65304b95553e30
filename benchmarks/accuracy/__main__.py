"""python -m benchmarks.accuracy [SUITE...]: accuracy on unseen people, as Markdown tables."""

import click

from benchmarks.accuracy import (
    adaptation,
    battery,
    cost,
    cutting_paper,
    few_ratings,
    procedures,
    proficiency,
    ratings,
    robustness,
    targets,
)

SUITES = {
    "default": ratings.default_recipe,
    "minirocket": ratings.minirocket,
    "paper": ratings.paper_recipe,
    "simulated": ratings.simulated,
    "paper-last-epoch": cutting_paper.last_epoch,
    "paper-table": cutting_paper.own_setting,
    "adapt": adaptation.default_model,
    "adapt-skill": adaptation.skill_network,
    "adapt-paper": adaptation.as_published,
    "adapt-harder": adaptation.harder_tasks,
    "adapt-tasks": adaptation.other_tasks,
    "robustness": robustness.run,
    "proficiency": proficiency.run,
    "battery": battery.run,
    "small-labs": few_ratings.small_labs,
    "pick": few_ratings.picking,
    "demonstrations": few_ratings.demonstrations,
    "procedures": procedures.run,
    "targets": targets.run,
    "cost": cost.run,
}


@click.command(context_settings={"show_default": True})
@click.argument("suites", metavar="[SUITE]...", nargs=-1, type=click.Choice(list(SUITES)))
@click.option("--seeds", default=3, type=click.IntRange(1))
@click.option("--jobs", type=click.IntRange(1), help="Folds at once.  [default: one per core]")
def main(suites: tuple[str, ...], seeds: int, jobs: int | None) -> None:
    """Runs the suites named, or all of them. Those with the paper's CNN take most of the time."""
    for suite in suites or SUITES:
        SUITES[suite](range(seeds), jobs)


if __name__ == "__main__":
    main()
