//! The Mersenne Twister MT19937 of Matsumoto and Nishimura, seeded from a word or an array of them.

const WORDS: usize = 624;
const MIDDLE: usize = 397;

#[derive(Clone)]
pub(crate) struct Twister {
    state: [u32; WORDS],
    next: usize,
}

fn spread(word: u32, factor: u32) -> u32 {
    (word ^ word >> 30).wrapping_mul(factor)
}

impl Twister {
    pub(crate) fn from_word(seed: u32) -> Self {
        let mut state = [seed; WORDS];
        for index in 1..WORDS {
            state[index] = spread(state[index - 1], 1_812_433_253).wrapping_add(index as u32);
        }
        Self { state, next: 0 }
    }

    /// `key` is not empty.
    pub(crate) fn new(key: &[u32]) -> Self {
        let mut state = Self::from_word(19_650_218).state;
        let keyed_rounds = WORDS.max(key.len());
        for (round, index) in (0..keyed_rounds + WORDS - 1).zip((1..WORDS).cycle()) {
            let previous = state[if index == 1 && round > 0 { WORDS - 1 } else { index - 1 }];
            state[index] = match round % key.len() {
                part if round < keyed_rounds => {
                    (state[index] ^ spread(previous, 1_664_525)).wrapping_add(key[part]).wrapping_add(part as u32)
                }
                _ => (state[index] ^ spread(previous, 1_566_083_941)).wrapping_sub(index as u32),
            };
        }
        state[0] = 1 << 31;
        Self { state, next: 0 }
    }

    pub(crate) fn word(&mut self) -> u32 {
        let (index, following) = (self.next, (self.next + 1) % WORDS);
        let joined = self.state[index] & 1 << 31 | self.state[following] & !(1 << 31);
        let mut word = self.state[(index + MIDDLE) % WORDS] ^ joined >> 1 ^ ((joined & 1) * 0x9908_B0DF);
        (self.state[index], self.next) = (word, following);
        word ^= word >> 11;
        word ^= word << 7 & 0x9D2C_5680;
        word ^= word << 15 & 0xEFC6_0000;
        word ^ word >> 18
    }

    /// A float from 0 up to 1, with 53 random bits.
    pub(crate) fn unit(&mut self) -> f64 {
        (f64::from(self.word() >> 5) * 67_108_864.0 + f64::from(self.word() >> 6)) / 9_007_199_254_740_992.0
    }

    /// `count` random bits, as words from the least significant.
    pub(super) fn bits(&mut self, count: u64) -> impl Iterator<Item = u32> {
        (0..count).step_by(32).map(move |done| self.word() >> 32_u64.saturating_sub(count - done))
    }

    /// A number below `bound`, which is not zero. Each try succeeds at least half the time.
    pub(super) fn below(&mut self, bound: u64) -> u64 {
        loop {
            let number = self
                .bits(u64::from(bound.ilog2() + 1))
                .zip([0, 32])
                .map(|(word, shift)| u64::from(word) << shift)
                .sum();
            if number < bound {
                return number;
            }
        }
    }
}
