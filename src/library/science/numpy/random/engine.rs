//! The two sources of random bits, and uniform numbers from them. Nothing here knows the interpreter.

use crate::library::stdlib::random::twister::Twister;

/// O'Neill's PCG XSL RR 128/64.
#[derive(Clone)]
struct Pcg {
    state: u128,
    increment: u128,
    /// The upper half of an output whose lower half was used as a word.
    spare_word: Option<u32>,
}

impl Pcg {
    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_mul(0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645).wrapping_add(self.increment);
        ((self.state >> 64) as u64 ^ self.state as u64).rotate_right((self.state >> 122) as u32)
    }
}

/// O'Neill's seed mixer, which numpy calls `SeedSequence`: any number of words to eight well-mixed ones.
fn mix_seed(entropy: &[u32]) -> [u32; 8] {
    let hasher = |mut constant: u32, multiplier: u32| {
        move |word: u32| {
            let keyed = word ^ constant;
            constant = constant.wrapping_mul(multiplier);
            let product = keyed.wrapping_mul(constant);
            product ^ product >> 16
        }
    };
    let blend = |into: u32, word: u32| {
        let blended = into.wrapping_mul(0xCA01_F9DD).wrapping_sub(word.wrapping_mul(0x4973_F715));
        blended ^ blended >> 16
    };
    let mut hash = hasher(0x43B0_D7E5, 0x931E_8875);
    let mut pool: [u32; 4] = std::array::from_fn(|index| hash(entropy.get(index).copied().unwrap_or(0)));
    for source in 0..4 {
        (0..4)
            .filter(|&target| target != source)
            .for_each(|target| pool[target] = blend(pool[target], hash(pool[source])));
    }
    for &word in entropy.iter().skip(4) {
        pool = pool.map(|into| blend(into, hash(word)));
    }
    let mut hash = hasher(0x8B51_F9DD, 0x58F3_8DED);
    std::array::from_fn(|index| hash(pool[index % 4]))
}

#[derive(Clone)]
enum Bits {
    Twister(Box<Twister>),
    Pcg(Pcg),
}

/// What is behind a `RandomState`, which is the legacy kind, or a `Generator`. The two sample in different ways.
#[derive(Clone)]
pub(crate) struct Engine {
    bits: Bits,
    /// The legacy kind makes normal numbers in pairs.
    pub(super) spare_normal: Option<f64>,
}

impl Engine {
    pub(super) fn legacy(twister: Twister) -> Self {
        Self { bits: Bits::Twister(twister.into()), spare_normal: None }
    }

    pub(super) fn modern(entropy: &[u32]) -> Self {
        let words = mix_seed(entropy).map(u128::from);
        let [state, sequence] =
            [0, 4].map(|at| words[at + 1] << 96 | words[at] << 64 | words[at + 3] << 32 | words[at + 2]);
        let increment = sequence << 1 | 1;
        let mut pcg = Pcg { state: increment.wrapping_add(state), increment, spare_word: None };
        pcg.next();
        Self { bits: Bits::Pcg(pcg), spare_normal: None }
    }

    pub(crate) fn is_legacy(&self) -> bool {
        matches!(self.bits, Bits::Twister(_))
    }

    fn word(&mut self) -> u64 {
        match &mut self.bits {
            Bits::Twister(twister) => twister.word(),
            Bits::Pcg(pcg) => pcg.spare_word.take().unwrap_or_else(|| {
                let both = pcg.next();
                pcg.spare_word = Some((both >> 32) as u32);
                both as u32
            }),
        }
        .into()
    }

    pub(super) fn double_word(&mut self) -> u64 {
        match &mut self.bits {
            Bits::Twister(_) => self.word() << 32 | self.word(),
            Bits::Pcg(pcg) => pcg.next(),
        }
    }

    /// A float from 0 up to 1.
    pub(crate) fn unit(&mut self) -> f64 {
        match &mut self.bits {
            Bits::Twister(twister) => twister.unit(),
            Bits::Pcg(pcg) => (pcg.next() >> 11) as f64 / (1_u64 << 53) as f64,
        }
    }

    fn bits_for(&mut self, most: u64) -> u64 {
        if most <= u32::MAX.into() { self.word() } else { self.double_word() }
    }

    /// An integer from 0 to `most`, by masking bits until they are small enough.
    fn masked(&mut self, most: u64) -> u64 {
        let Some(mask) = u64::MAX.checked_shr(most.leading_zeros()) else { return 0 };
        loop {
            let number = self.bits_for(most) & mask;
            if number <= most {
                return number;
            }
        }
    }

    /// An integer from 0 to `most`, as `randint` or `integers` draws it. The second uses Lemire's multiplication.
    pub(crate) fn up_to(&mut self, most: u64) -> u64 {
        if self.is_legacy() || most == 0 {
            return self.masked(most);
        }
        let (count, width) = (u128::from(most) + 1, if most <= u32::MAX.into() { 32 } else { 64 });
        loop {
            let product = u128::from(self.bits_for(most)) * count;
            let fraction = product & ((1 << width) - 1);
            if fraction >= count || fraction >= (1 << width) % count {
                return (product >> width) as u64;
            }
        }
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.masked(last as u64) as usize));
    }
}
