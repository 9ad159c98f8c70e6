//! Recognises numbers in text: `"1200"`, `"($1,200.50)"`, `"1.200,50 €"`, `"8.25%"`, `"21.2 kg"`.

use unicode_general_category::{GeneralCategory, get_general_category};

const CURRENCY_CODES: &str = "AED ARS AUD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR JPY KRW MXN \
    MYR NGN NOK NZD PHP PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Number,
    Money,
    Percent,
    /// A number with a unit.
    Quantity,
}

impl Meaning {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Money => "money",
            Self::Percent => "percent",
            Self::Quantity => "quantity",
        }
    }
}

/// What a script must allow for in order to parse a numeral.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Style<'a> {
    /// The currency or the unit, before and after the number.
    affixes: [&'a str; 2],
    /// Parentheses for a negative amount, grouped thousands, a fraction, a decimal comma, and leading zeros.
    features: [bool; 5],
}

impl Style<'_> {
    pub(super) fn adds_to<'s>(&self, others: impl Iterator<Item = &'s Style<'s>> + Clone) -> bool {
        let is_new = |feature: usize| self.features[feature] && others.clone().all(|other| !other.features[feature]);
        others.clone().all(|other| other.affixes != self.affixes) || (0..self.features.len()).any(is_new)
    }
}

pub(super) struct Numeral<'a> {
    pub(super) meaning: Meaning,
    pub(super) value: f64,
    pub(super) style: Style<'a>,
}

impl<'a> Numeral<'a> {
    pub(super) fn read(text: &'a str) -> Option<Self> {
        let inner = text.trim().strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
        let body = inner.unwrap_or(text.trim());
        let (start, end) = (body.find(|c: char| c.is_ascii_digit())?, body.rfind(|c: char| c.is_ascii_digit())? + 1);
        let (before, digits, after) = (&body[..start], &body[start..end], &body[end..]);
        let is_sign = |c: char| matches!(c, '-' | '+' | '−') || c.is_whitespace();
        let affixes = [before.trim_matches(is_sign), after.trim()];
        let meaning = match affixes {
            ["", ""] => Meaning::Number,
            ["", "%"] => Meaning::Percent,
            [currency, "" | "K" | "k" | "M" | "B"] | ["", currency] if is_currency(currency) => Meaning::Money,
            [symbol, code] if is_currency(symbol) && is_currency(code) => Meaning::Money,
            ["", unit] if unit.len() <= 5 && unit.chars().all(|c| c.is_alphabetic() || c == '°') => Meaning::Quantity,
            _ => return None,
        };
        // `INR-100` is a code.
        if before.ends_with('-') && before.starts_with(|c: char| c.is_ascii_alphabetic()) && !before.contains(' ') {
            return None;
        }
        let (magnitude, [is_grouped, has_fraction, has_comma]) = read_digits(digits)?;
        let is_padded = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let value = if inner.is_some() || before.contains(['-', '−']) { -magnitude } else { magnitude };
        let features = [inner.is_some(), is_grouped, has_fraction, has_comma, is_padded];
        Some(Self { meaning, value, style: Style { affixes, features } })
    }
}

fn is_currency(text: &str) -> bool {
    let is_symbol = |c| get_general_category(c) == GeneralCategory::CurrencySymbol;
    let country = text.strip_suffix(is_symbol);
    country.is_some_and(|country| country.len() <= 2 && country.bytes().all(|byte| byte.is_ascii_uppercase()))
        || text.len() == 3 && CURRENCY_CODES.split_ascii_whitespace().any(|code| code == text)
}

/// The value, and whether it has grouped thousands, a fraction and a decimal comma.
fn read_digits(digits: &str) -> Option<(f64, [bool; 3])> {
    // A hexadecimal id can look like an exponent, but not like one with a sign or a point.
    if let Ok(value) = digits.parse::<f64>()
        && (!digits.contains(['e', 'E']) || digits.contains(['.', '-', '+']))
    {
        return Some((value, [false, digits.contains('.'), false]));
    }
    let are_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    [('.', ','), (',', '.')].into_iter().find_map(|(point, separator)| {
        let (whole, fraction) = digits.split_once(point).unwrap_or((digits, "0"));
        let is_separator = |c: char| c == separator || matches!(c, ' ' | '\'' | '\u{a0}' | '\u{202f}');
        let (groups, is_grouped) = (|| whole.split(is_separator), whole.contains(is_separator));
        // India groups by twos above the thousands.
        let are_thousands = groups().all(|group| group.len() <= 3)
            && groups().skip(1).all(|group| group.len() >= 2)
            && groups().next_back().is_some_and(|last| last.len() == 3)
            && (separator == ',' || digits.contains(point));
        if !are_digits(fraction) || !groups().all(are_digits) || is_grouped && !are_thousands {
            return None;
        }
        let value = format!("{}.{fraction}", groups().collect::<String>()).parse().ok()?;
        Some((value, [is_grouped, digits.contains(point), point == ',']))
    })
}
