"""surgsdk info"""

import json
import sys
from typing import Any

import click

from surgsdk import _runtime
from surgsdk.output.rows import write_aligned
from surgsdk.scoring.scorer import Scorer


@click.command()
@click.argument("model", default="cut")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
def command(model: str, form: str) -> None:
    """Describe a model, the bundled one by default, and test it on this machine."""
    scorer = Scorer.load(model)
    scorer.self_test()
    facts = _facts(scorer)
    if form == "json":
        click.echo(json.dumps(facts, indent=2))
    else:
        from surgsdk.model.items import item_findings

        facts["items"] = " ".join(map(str, item_findings(scorer.model)))
        rows = [
            [name.replace("_", " "), _plain(value)]
            for name, value in facts.items()
            if value not in (None, "", [])
        ]
        write_aligned(sys.stdout, ["model", model], rows)


def _facts(scorer: Scorer) -> dict[str, Any]:
    from surgsdk.model.caveats import caveats
    from surgsdk.model.inputs import VIEW_NAMES

    model = scorer.model
    inputs = model.inputs
    layers = [layer for part in (*model.network.branches, model.network.head) for layer in part]
    return {
        "description": model.provenance.description,
        "tools": list(scorer.tools),
        "rotations": [tool.name for tool in inputs.tools if tool.has_rotation],
        "extras": list(scorer.extras),
        "needs_target": scorer.needs_target,
        "axes": "openxr" if inputs.axes_known else "unknown",
        "view": VIEW_NAMES[inputs.view],
        "rate": inputs.rate,
        "channels": model.network.channels,
        "classes": model.classes,
        "layers": len(layers),
        "passes": model.scoring.passes,
        "max_seconds": model.scoring.max_seconds,
        "calibrated": model.scoring.calibrated,
        "pooling": model.pooling and vars(model.pooling),
        **model.provenance.to_dict(),
        "caveats": " ".join(caveats(model)),
        "runtime": _runtime.VERSION,
        "kernels": scorer.tier,
        "self_test": "passed",
    }


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_plain(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.3g}" if isinstance(value, float) else str(value)
