//! Character classes as Python defines them, where they differ from Rust's.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

#[inline]
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1c'..='\x1f')
}

#[inline]
pub(crate) fn is_alpha(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    use Category::*;
    matches!(
        get_general_category(c),
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
    )
}

#[inline]
pub(crate) fn is_decimal(c: char) -> bool {
    c.is_ascii_digit() || !c.is_ascii() && get_general_category(c) == Category::DecimalNumber
}

/// Every script's decimal digits are runs of ten code points that start at zero.
pub(crate) fn decimal_value(c: char) -> Option<u32> {
    let before = (0..u32::from(c)).rev().take_while(|&code| char::from_u32(code).is_some_and(is_decimal));
    is_decimal(c).then(|| before.count() as u32 % 10)
}

/// Decimal digits, and the superscript, subscript and enclosed forms of single digits.
pub(crate) fn is_digit(c: char) -> bool {
    is_decimal(c)
        || matches!(u32::from(c), 0xB2..=0xB3 | 0xB9 | 0x1369..=0x1371 | 0x19DA | 0x2070 | 0x2074..=0x2079 | 0x2080..=0x2089 | 0x2460..=0x2468
            | 0x2474..=0x247C | 0x2488..=0x2490 | 0x24EA | 0x24F5..=0x24FD | 0x24FF | 0x2776..=0x277E | 0x2780..=0x2788 | 0x278A..=0x2792
            | 0x10A40..=0x10A43 | 0x10E60..=0x10E68 | 0x11052..=0x1105A | 0x1F100..=0x1F10A)
}

/// The ideographs that Unicode gives a numeric value although they are letters.
const NUMERIC_IDEOGRAPHS: &str = "㐅㒃㠪㭍一七万三两九二五亖京亿什仟仨伍佰俩倆億兆兩八六十千卄卅卌叁参參叄四壱壹幺\
    廾廿弌弍弎弐拐拾捌柒洞漆玖百皕秭肆萬貮貳贰鈎钩阡陆陌陸零\
    \u{F96B}\u{F973}\u{F978}\u{F9B2}\u{F9D1}\u{F9D3}\u{F9FD}\u{20001}\u{20064}\u{200E2}\u{20121}\
    \u{2092A}\u{20983}\u{2098C}\u{2099C}\u{20AEA}\u{20AFD}\u{20B19}\u{22390}\u{22998}\u{23B1B}\u{2626D}\
    \u{2F890}";

pub(crate) fn is_numeric(c: char) -> bool {
    c.is_numeric() || c >= '\u{3400}' && NUMERIC_IDEOGRAPHS.contains(c)
}

#[inline]
pub(crate) fn is_alphanumeric(c: char) -> bool {
    is_alpha(c) || c.is_numeric()
}

pub(crate) fn is_titlecase(c: char) -> bool {
    !c.is_ascii() && get_general_category(c) == Category::TitlecaseLetter
}

pub(crate) fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase() || is_titlecase(c)
}

#[inline]
pub(crate) fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    use Category::*;
    !matches!(
        get_general_category(c),
        Control | Format | Surrogate | PrivateUse | Unassigned | LineSeparator | ParagraphSeparator | SpaceSeparator
    )
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c)) && text.chars().all(unicode_ident::is_xid_continue)
}
