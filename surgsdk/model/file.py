"""A whole model, and its `.surgmodel` file. docs/model-format.md has the layout."""

import json
import struct
import zlib
from dataclasses import dataclass, field, replace
from typing import Self, cast

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float32
from surgsdk.model import codec
from surgsdk.model.inputs import Inputs
from surgsdk.model.layers import Dense, Network
from surgsdk.model.provenance import Provenance
from surgsdk.output.replacing import PathLike, replacing

FORMAT_VERSION = 2
_HEADER = struct.Struct("<8sII")
_SECTION = struct.Struct("<4sI")
_LONGEST_NAME = 256  # characters, so that it is within the runtime's 1,024 bytes
# Format 1's inputs end before `resting` and `needs_target`.
_FORMAT_1_END = codec.encode((0,), tuple[int, ...]) + codec.encode(False)


@dataclass(frozen=True)
class Scoring:
    passes: int
    max_seconds: float
    # The interval reaches margin + margin_per_spread * spread to each side of the score.
    calibrated: bool
    margin: float
    margin_per_spread: float
    expert_low: Float32  # (tools, metrics)
    expert_high: Float32


@dataclass(frozen=True)
class Guards:
    """What the model may be asked to score: limits in seconds, on size and rounding in metres, and on the traits."""

    shortest: float
    longest: float
    longest_interval: float
    longest_pause: float
    smallest: float
    largest: float
    coarsest_rounding: float
    random_limit: float  # traits whose sum with random_slopes is above this are those of random motion
    # A trait counts for (its distance outside low..high, times gain) squared. A sum above 1 is unfamiliar.
    trait_low: Float32
    trait_high: Float32
    trait_gain: Float32
    random_slopes: Float32


@dataclass(frozen=True)
class Experience:
    """The traits on which the interval was measured. Outside them it widens, and is not calibrated."""

    # As in Guards.
    low: Float32
    high: Float32
    gain: Float32
    # And whitening @ (traits - centre) is no longer than 1.
    centre: Float32
    whitening: Float32


@dataclass(frozen=True)
class Pooling:
    """The parts of one attempt's 90% margin: that which belongs to the person, and that which attempts remove."""

    lasting: float
    fading: float


@dataclass(frozen=True)
class Experts:
    """Each measure over the best recordings. Of two hands, the first is the one that moves more."""

    low: Float32  # in seconds, metres and radians
    high: Float32
    typical: Float32  # as the model sees it, before it is standardised


@dataclass(frozen=True)
class SelfTest:
    passes: int
    window: Float32
    mean: Float32
    variance: Float32


@dataclass(frozen=True)
class Model:
    inputs: Inputs
    network: Network
    scoring: Scoring
    guards: Guards
    provenance: Provenance = field(default_factory=Provenance)
    weights: bytes = b""  # the float weights, for finetune and adapt; scoring never reads them
    # Why training left each recording out. It is not saved, since file names can identify people.
    left_out: tuple[str, ...] = ()
    experience: Experience | None = None
    experts: Experts | None = None  # for reports, in the view of measures
    pooling: Pooling | None = None
    items: tuple[bytes, ...] = ()  # a whole model file for each item of the rating that can be predicted

    @property
    def classes(self) -> int:
        return len(cast(Dense, self.network.head[-1]).bias)

    def described(self, description: str) -> Self:
        """With these words on what it scores and what it was trained on."""
        return replace(self, provenance=replace(self.provenance, description=description))

    def to_bytes(self) -> bytes:
        network = codec.encode(self.network)
        return pack(
            {
                b"INPT": codec.encode(self.inputs),
                b"NETW": network,
                b"SCOR": codec.encode(self.scoring),
                b"GARD": codec.encode(self.guards),
                b"EXPR": codec.encode(self.experience) if self.experience else b"",
                b"POOL": codec.encode(self.pooling) if self.pooling else b"",
                b"SCAL": b"".join(codec.encode(end, float) for end in self.provenance.scale or ()),
                b"BEST": codec.encode(self.experts) if self.experts else b"",
                b"TEST": codec.encode(_self_test(network, self.network.channels)),
                b"CLAS": self._class_names(),
                b"PROV": json.dumps(self.provenance.to_dict()).encode(),
                b"FLOT": self.weights,
                **{b"I%03d" % index: item for index, item in enumerate(self.items)},
            }
        )

    def _class_names(self) -> bytes:
        """For the runtime, which reads no JSON. Names that do not match the classes one for one are left out."""
        names = self.provenance.class_names or ()
        fits = len(names) == len(cast(Dense, self.network.head[-1]).bias)
        return codec.encode(tuple(name[:_LONGEST_NAME] for name in names), tuple[str, ...]) if fits else b""

    def save(self, path: PathLike) -> None:
        data = self.to_bytes()
        _runtime.Model(data, 0).self_test()  # a file that would not load must not replace one that does
        with replacing(path, "wb") as file:
            file.write(data)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        needs_target = _runtime.Model(data, 0).needs_target()  # the one validator
        sections = unpack(data)
        return cls(
            replace(codec.decode(sections[b"INPT"] + _FORMAT_1_END, Inputs), needs_target=needs_target),
            codec.decode(sections[b"NETW"], Network),
            codec.decode(sections[b"SCOR"], Scoring),
            codec.decode(sections[b"GARD"], Guards),
            Provenance.from_json(sections.get(b"PROV", b"")),
            sections.get(b"FLOT", b""),
            experience=codec.decode(found, Experience) if (found := sections.get(b"EXPR")) else None,
            experts=codec.decode(found, Experts) if (found := sections.get(b"BEST")) else None,
            pooling=codec.decode(found, Pooling) if (found := sections.get(b"POOL")) else None,
            items=tuple(item for tag, item in sections.items() if tag[:1] == b"I" and tag[1:].isdigit()),
        )


def pack(sections: dict[bytes, bytes]) -> bytes:
    body = b"".join(_SECTION.pack(tag, len(content)) + content for tag, content in sections.items())
    return _HEADER.pack(b"SURGMODL", FORMAT_VERSION, zlib.crc32(body)) + body


def unpack(data: bytes) -> dict[bytes, bytes]:
    sections: dict[bytes, bytes] = {}
    offset = _HEADER.size
    while offset < len(data):
        tag, size = _SECTION.unpack_from(data, offset)
        offset += _SECTION.size + size
        sections.setdefault(tag, data[offset - size : offset])
    return sections


def _self_test(network: bytes, channels: int) -> SelfTest:
    # Noise, not a recording, so that no participant's motion ships in the model.
    window = np.random.default_rng(0).standard_normal((1, 19, channels), np.float32)
    mean, variance = _runtime.Network(network).predict(window, 8, 0)
    return SelfTest(8, window[0], mean[0], variance[0])
