// Runs in Node.js and in a page alike.

/** For each cut, its score and interval or else the reason why it was refused. */
export function replay(scorer, cuts) {
  using stream = scorer.stream();
  scorer.selfTest();
  return cuts.map((frames) => {
    stream.reset();
    for (const frame of frames) stream.push(...frame);
    try {
      const { score, low, high } = stream.score();
      return [score, low, high];
    } catch (error) {
      if (error.name !== "Refused") throw error;
      return error.reason;
    }
  });
}
