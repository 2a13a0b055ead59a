"""What picking the likeliest rows would find, against picking as many at random."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from logreg.analysis.scores import Scores

FEWEST = 20


class Shortlist(NamedTuple):
    size: int  # A round number: about a tenth of the cases.
    share: float  # Of all cases.
    hit_rate: float  # Rows that tie at the cut are shared in proportion.
    base_rate: float

    @property
    def beats_chance(self) -> bool:
        """Whether fewer than one random pick in twenty would find as many."""
        hits = round(self.hit_rate * self.size)
        return bool(hits > 0 and bdtrc(hits - 1, self.size, self.base_rate) < 0.05)

    @classmethod
    def of(cls, scores: Scores, output: int) -> "Shortlist":
        count, ranking = scores.entries.count, scores.within_folds(output).averaged()
        most = max(count / 10, min(FEWEST, count / 3), 1)
        power = 10 ** int(np.log10(most))
        size = int(most // power * power)
        share = 0.1 if scores.entries.is_weighted else size / count
        running = np.append(0, ranking.hits + ranking.false_alarms)
        picked = share * running[-1]
        hits = float(np.interp(picked, running, np.append(0, ranking.hits)))
        return cls(size, share, hits / picked, ranking.events / running[-1])
