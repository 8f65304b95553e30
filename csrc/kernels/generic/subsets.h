// A convolution of one input under many masks. Four inputs have only 16 subsets, so their weighted sums are
// tabulated once, and each pass then adds one row of the table in place of four products.
//
// Sums are 16 bits wide. nn/sampled_conv.cpp scales the weights so that no subset of any input can overflow
// them, and the totals hold 2^16 steps of such sums.

constexpr int kColumns = kSubsetColumns;
constexpr int kShortLanes = 2 * kLanes;
constexpr int kShortStrips = kColumns / kShortLanes;
constexpr int kTables = SubsetRoom::kTables;

inline void pick_subsets(Quad* quads, int count, const uint32_t* masks, int first_place) {
  for (Quad* quad = quads; quad < quads + count; ++quad) {
    Ints picks[kBlock / kLanes] = {};
    SURGSDK_TILE(i, 4) {
      const unsigned bit = static_cast<uint16_t>(quad->places[i] - first_place);
      SURGSDK_TILE(s, kBlock / kLanes) {
        const Mask keep = test(load(masks + bit / 32 * kBlock + s * kLanes), ints(1U << bit % 32));
        picks[s] = add_if(keep, picks[s], ints(Quad::kPickUnit << i));
      }
    }
    store(quad->picks, pack(pack(picks[0], picks[1]), pack(picks[2], picks[3])));
  }
}

// The empty subset's row is zero from the start.
SURGSDK_INLINE void tabulate(const Quad& quad, const int16_t* weights, int first_place, SubsetTable& table) {
  uint64_t places = 0;
  std::memcpy(&places, quad.places, sizeof places);
  Shorts products[kShortStrips][4];
  SURGSDK_TILE(i, 4) SURGSDK_TILE(s, kShortStrips) {
    products[s][i] = rounded_product(
        shorts(quad.values[i]),
        load(weights + (((places >> 16 * i) - first_place) & 0xffff) * kColumns + s * kShortLanes));
  }
  SURGSDK_TILE(s, kShortStrips) {
    const Shorts(&p)[4] = products[s];
    const Shorts low[] = {Shorts{}, p[0], p[1], p[0] + p[1]};
    const Shorts high[] = {Shorts{}, p[2], p[3], p[2] + p[3]};
    SURGSDK_TILE(subset, 16) {
      if (subset != 0)
        store(table.sums + subset * kColumns + s * kShortLanes, low[subset % 4] + high[subset / 4]);
    }
  }
}

struct Limits {
  Shorts low[kShortStrips], high[kShortStrips];
};

// Clamps one pass's sums, and adds those that its masks keep to its totals.
SURGSDK_INLINE void pool(const SubsetSums& job, size_t pass, const Shorts (&sums)[kShortStrips],
                         const Limits& limits) {
  const uint32_t* words = job.masks + pass;
  uint64_t bits = words[0] | uint64_t{words[kBlock]} << 32;
  if (job.first_bit != 0) bits = bits >> 16 | uint64_t{words[2 * kBlock]} << 48;
  SURGSDK_TILE(s, kShortStrips) {
    const Shorts clamped = clamp(sums[s], limits.low[s], limits.high[s]);
    const Ints halves[] = {widen_half<0>(clamped), widen_half<1>(clamped)};
    SURGSDK_TILE(h, 2) {
      const int column = (2 * s + h) * kLanes;
      int32_t* totals = job.room->totals + pass * kColumns + column;
      store(totals, add_if(spread(static_cast<uint32_t>(bits >> column)), load(totals), halves[h]));
    }
  }
}

// Adds each pass's rows of the tables to its row of `from`.
template <bool Last>
SURGSDK_OUTLINE void look_up(const SubsetSums& shared, const Quad* quads, int count, const int16_t* from,
                             ptrdiff_t from_pitch) {
  constexpr int kPasses = kTileStrips > 1 ? 5 : kTileSums > 2 ? 3 : 1;
  const SubsetSums job = shared;  // which no store can then be thought to change
  Limits limits;
  SURGSDK_TILE(s, kShortStrips) {
    limits.low[s] = load(job.low + s * kShortLanes);
    limits.high[s] = load(job.high + s * kShortLanes);
  }
  for (size_t pass = 0, passes = job.passes; pass < passes; pass += kPasses, from += kPasses * from_pitch) {
    Shorts rows[kPasses][kShortStrips];
    SURGSDK_TILE(p, kPasses)
    SURGSDK_TILE(s, kShortStrips) rows[p][s] = load(from + p * from_pitch + s * kShortLanes);
    const SubsetTable* table = job.room->tables;
    for (const Quad* quad = quads; quad != quads + count; ++quad, ++table) {
      // One load for all their picks, since loads are what this loop is short of.
      uint64_t picks = 0;
      std::memcpy(&picks, quad->picks + pass, sizeof picks);
      SURGSDK_TILE(p, kPasses) {
        const int16_t* entry = table->sums + (picks >> 8 * p & 0xff) * (kColumns / Quad::kPickUnit);
        SURGSDK_TILE(s, kShortStrips) {
          rows[p][s] = rows[p][s] + load(entry + s * kShortLanes);
          pin(rows[p][s]);
        }
      }
    }
    SURGSDK_TILE(p, kPasses) {
      if constexpr (Last) {
        pool(job, pass + p, rows[p], limits);
      } else {
        SURGSDK_TILE(s, kShortStrips)
        store(job.room->sums + (pass + p) * kColumns + s * kShortLanes, rows[p][s]);
      }
    }
  }
}

inline void add_subsets(const SubsetSums& shared) {
  const SubsetSums job = shared;
  const int16_t* sums = job.bias;
  ptrdiff_t pitch = 0;
  for (int done = 0;; done += kTables, sums = job.room->sums, pitch = kColumns) {
    const int count = least(kTables, job.count - done);
    const Quad* quads = job.quads + done;
    for (int t = 0; t < count; ++t) tabulate(quads[t], job.weights, job.first_place, job.room->tables[t]);
    if (done + count == job.count) return look_up<true>(shared, quads, count, sums, pitch);
    look_up<false>(shared, quads, count, sums, pitch);
  }
}
