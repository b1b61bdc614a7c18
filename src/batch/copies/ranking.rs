//! Scores pairs by what they share. A feature weighs more the fewer have it.

use std::collections::{HashMap, HashSet};

use super::features::{CODE, Features, WORDING, WRONG_ANSWERS};

/// A feature that more than this share of the class has does not count.
const MOST_OF_THE_CLASS: f64 = 0.75;
/// A feature is rare if only two have it, or at most this share of the class.
const RARE: f64 = 0.05;
/// Weight that each submission is taken to have besides its own, so that two programs too short to
/// differ are not called alike.
const DOUBT: f64 = 5.0;
/// How much of what the code leaves open is closed by the same wording, and by each rare wrong answer.
const WORDING_COUNTS: f64 = 0.5;
const WRONG_ANSWER_COUNTS: f64 = 0.3;
/// Partners are sought from a submission's rarest features on, until this many have been seen.
/// The likeliest are then scored in full. Both limits keep the time linear in the class's size.
const HOLDERS_SEEN: usize = 3000;
const PARTNERS: usize = 60;

#[derive(Debug, Clone)]
pub struct Pair {
    /// The positions of the two submissions. The first is the lesser.
    pub first: usize,
    pub second: usize,
    /// These three are from 0 to 1.
    pub score: f64,
    pub code: f64,
    pub wording: f64,
    pub wrong_answers: usize,
}

pub struct Ranking {
    /// For each kind of feature.
    indexes: [Index; 3],
    count: usize,
    starter: Features,
}

/// One kind of feature over the whole class. Features are numbered, the rarest first.
struct Index {
    /// How many submissions have each hash.
    counts: HashMap<u64, usize>,
    /// Each feature's holders and weight.
    holders: Vec<Vec<usize>>,
    weights: Vec<f64>,
    /// Each submission's features that count and that another has too, in order.
    shared: Vec<Vec<usize>>,
    /// The weight of all of each submission's features.
    totals: Vec<f64>,
}

fn is_common(holders: usize, count: usize) -> bool {
    holders > 2 && holders as f64 > MOST_OF_THE_CLASS * count as f64
}

fn is_rare(holders: usize, count: usize) -> bool {
    holders <= 2 || holders as f64 <= RARE * count as f64
}

impl Index {
    fn of(sets: &[&[u64]], starter: &[u64], keeps: fn(usize, usize) -> bool) -> Self {
        let count = sets.len();
        let mut by_hash: HashMap<u64, Vec<usize>> = HashMap::new();
        for (position, set) in sets.iter().enumerate() {
            for hash in set
                .iter()
                .filter(|hash| starter.binary_search(hash).is_err())
            {
                by_hash.entry(*hash).or_default().push(position);
            }
        }
        let counts = HashMap::from_iter(by_hash.iter().map(|(hash, all)| (*hash, all.len())));
        let mut features = Vec::from_iter(by_hash);
        features.retain(|(_, holders)| keeps(holders.len(), count));
        features.sort_unstable_by_key(|(hash, holders)| (holders.len(), *hash));
        let holders = Vec::from_iter(features.into_iter().map(|(_, holders)| holders));
        // What only a pair has weighs 1, and so does what only one has.
        let rarity = |holders: usize| ((count + 1) as f64 / holders.max(2) as f64).ln();
        let weights = Vec::from_iter(holders.iter().map(|all| rarity(all.len()) / rarity(2)));
        let (mut shared, mut totals) = (vec![Vec::new(); count], vec![0.0; count]);
        for (feature, all) in holders.iter().enumerate() {
            for &position in all {
                totals[position] += weights[feature];
                shared[position].extend((all.len() > 1).then_some(feature));
            }
        }
        Self {
            counts,
            holders,
            weights,
            shared,
            totals,
        }
    }

    /// Sums the weights, and counts the features, that two submissions share.
    fn overlap(&self, first: usize, second: usize) -> (f64, usize) {
        let (one, other) = (&self.shared[first][..], &self.shared[second][..]);
        let (mut at, mut other_at, mut weight, mut count) = (0, 0, 0.0, 0);
        while at < one.len() && other_at < other.len() {
            let (own, theirs) = (one[at], other[other_at]);
            if own == theirs {
                weight += self.weights[own];
                count += 1;
            }
            at += usize::from(own <= theirs);
            other_at += usize::from(theirs <= own);
        }
        (weight, count)
    }

    fn share(&self, weight: f64, first: usize, second: usize) -> f64 {
        weight / ((self.totals[first] * self.totals[second]).sqrt() + DOUBT)
    }
}

impl Ranking {
    pub fn of(class: &[Features], starter: Features) -> Self {
        let index = |kind: usize, keeps| {
            let sets = Vec::from_iter(class.iter().map(|one| &one.sets[kind][..]));
            Index::of(&sets, &starter.sets[kind], keeps)
        };
        let is_telling = |holders, count| !is_common(holders, count);
        let indexes = [
            index(CODE, is_telling),
            index(WORDING, is_telling),
            index(WRONG_ANSWERS, is_rare),
        ];
        Self {
            indexes,
            count: class.len(),
            starter,
        }
    }

    /// Ranks the pairs, the most alike first. Each has one of the first `own` submissions.
    pub fn pairs(&self, own: usize) -> Vec<Pair> {
        let mut candidates = HashSet::new();
        for position in 0..own {
            let partners = self.partners(position).into_iter();
            candidates.extend(partners.map(|other| (other.min(position), other.max(position))));
        }
        let mut pairs =
            Vec::from_iter(candidates.iter().map(|&(one, other)| self.pair(one, other)));
        pairs.sort_by(|one, other| {
            (other.score.total_cmp(&one.score))
                .then((one.first, one.second).cmp(&(other.first, other.second)))
        });
        pairs
    }

    fn partners(&self, position: usize) -> Vec<usize> {
        let mut likeness = vec![0.0; self.count];
        let mut seen = Vec::new();
        for index in &self.indexes {
            let mut budget = HOLDERS_SEEN;
            for &feature in &index.shared[position] {
                let (holders, weight) = (&index.holders[feature], index.weights[feature]);
                for &other in &holders[..holders.len().min(budget)] {
                    if likeness[other] == 0.0 && other != position {
                        seen.push(other);
                    }
                    likeness[other] += index.share(weight, position, other);
                }
                budget = budget.saturating_sub(holders.len());
            }
        }
        if seen.len() > PARTNERS {
            seen.select_nth_unstable_by(PARTNERS, |&one, &other| {
                likeness[other]
                    .total_cmp(&likeness[one])
                    .then(one.cmp(&other))
            });
            seen.truncate(PARTNERS);
        }
        seen
    }

    fn pair(&self, first: usize, second: usize) -> Pair {
        let share = |kind: usize| {
            let index = &self.indexes[kind];
            index.share(index.overlap(first, second).0, first, second)
        };
        let (code, wording) = (share(CODE), share(WORDING));
        let wrong_answers = self.indexes[WRONG_ANSWERS].overlap(first, second).1;
        // One slip often costs several criteria, so no more than two count.
        let open = (1.0 - code)
            * (1.0 - WORDING_COUNTS * wording)
            * (1.0 - WRONG_ANSWER_COUNTS).powi(wrong_answers.min(2) as i32);
        Pair {
            first,
            second,
            score: 1.0 - open,
            code,
            wording,
            wrong_answers,
        }
    }

    /// Whether a piece of code is neither starter code nor what most of the class has.
    pub(super) fn code_counts(&self, hash: u64) -> bool {
        let holders = self.indexes[CODE].counts.get(&hash);
        holders.is_some_and(|&holders| !is_common(holders, self.count))
            && self.starter.sets[CODE].binary_search(&hash).is_err()
    }

    pub(super) fn is_rare(&self, kind: usize, hash: u64) -> bool {
        self.indexes[kind]
            .counts
            .get(&hash)
            .is_some_and(|&holders| is_rare(holders, self.count))
    }
}
