//! The simple part of matplotlib's math text: symbols, raised and lowered text, and fonts.

use std::iter::Peekable;
use std::str::Chars;

use crate::library::charts::drawing::Run;
use crate::library::charts::model::Font;
use crate::runtime::prelude::*;

const MAX_DEPTH: usize = 8;

const SYMBOLS: &str = "alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ iota ι kappa κ \
    lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ \
    Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω pm ± mp ∓ times × cdot · div ÷ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ \
    approx ≈ sim ∼ propto ∝ ll ≪ gg ≫ infty ∞ sum ∑ prod ∏ int ∫ partial ∂ in ∈ to → rightarrow → leftarrow ← uparrow ↑ \
    downarrow ↓ circ ∘ degree ° prime ′ dots … ldots … cdots ⋯ star ⋆ ast ∗ mid | langle ⟨ rangle ⟩ ell ℓ sqrt √";

/// One line of text, as runs in one font each.
pub(super) fn runs(vm: &mut Vm, line: &str, font: Font) -> Vec<Run> {
    let mut writer = Writer { runs: Vec::new(), vm };
    let plain = Pen { font, rise: 0.0, is_upright: true, depth: 0 };
    let mut rest = line;
    while let Some(at) = rest.find('$') {
        let (before, after) = (&rest[..at], &rest[at + 1..]);
        writer.write(before.strip_suffix('\\').unwrap_or(before), plain);
        match after.split_once('$').filter(|(formula, _)| !before.ends_with('\\') && is_formula(formula)) {
            Some((formula, following)) => {
                let mut chars = formula.chars().peekable();
                while chars.peek().is_some() {
                    writer.atom(&mut chars, Pen { is_upright: false, ..plain });
                }
                rest = following;
            }
            None => {
                writer.write("$", plain);
                rest = after;
            }
        }
    }
    writer.write(rest, plain);
    writer.runs
}

/// matplotlib takes all that is between two dollar signs for a formula, which garbles "$5 to $10".
fn is_formula(text: &str) -> bool {
    let count = |c: char| text.matches(c).count();
    let is_whole =
        count('(') == count(')') && text.find('(') <= text.find(')') && !text.ends_with([' ', '\\', '-', '/']);
    let has_command = text.split('\\').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    has_command || is_whole && (text.contains(['^', '_']) || text.starts_with(|c: char| c.is_ascii_alphabetic()))
}

#[derive(Clone, Copy)]
struct Pen {
    font: Font,
    rise: f64,
    is_upright: bool,
    depth: usize,
}

struct Writer<'a> {
    runs: Vec<Run>,
    vm: &'a mut Vm,
}

impl Writer<'_> {
    fn write(&mut self, text: &str, Pen { font, rise, .. }: Pen) {
        match self.runs.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.font == font && last.rise == rise => last.text.push_str(text),
            _ => self.runs.push(Run { text: text.into(), font, rise }),
        }
    }

    /// A character, a group in braces, or a command with its arguments.
    fn atom(&mut self, chars: &mut Peekable<Chars>, mut pen: Pen) {
        let Some(c) = chars.next() else { return };
        pen.depth += 1;
        match c {
            '{' if pen.depth < MAX_DEPTH => {
                while chars.peek().is_some() && chars.next_if_eq(&'}').is_none() {
                    self.atom(chars, pen);
                }
            }
            '^' | '_' if pen.depth < MAX_DEPTH => {
                pen.rise += pen.font.size * if c == '^' { 0.38 } else { -0.16 };
                pen.font.size *= 0.7;
                self.atom(chars, pen);
            }
            '\\' if pen.depth < MAX_DEPTH => self.command(chars, pen),
            '-' => self.write("−", pen),
            _ => {
                pen.font.is_italic |= c.is_alphabetic() && !pen.is_upright;
                self.write(c.encode_utf8(&mut [0; 4]), pen);
            }
        }
    }

    fn command(&mut self, chars: &mut Peekable<Chars>, mut pen: Pen) {
        let name: String = std::iter::from_fn(|| chars.next_if(char::is_ascii_alphabetic)).collect();
        match &*name {
            "" => match chars.next() {
                Some(',' | ';' | ':' | ' ') => self.write(" ", pen),
                Some('!') | None => {}
                Some(c) => self.write(c.encode_utf8(&mut [0; 4]), pen),
            },
            "left" | "right" => {}
            "quad" | "qquad" => self.write("  ", pen),
            "log" | "ln" | "exp" | "min" | "max" | "sin" | "cos" | "tan" => self.write(&name, pen),
            "mathrm" | "mathdefault" | "mathregular" | "text" | "operatorname" | "rm" | "mathbf" | "bf" | "mathit"
            | "it" => {
                pen.font.is_bold |= name.ends_with("bf");
                self.atom(chars, Pen { is_upright: !name.ends_with("it"), ..pen });
            }
            "bar" | "overline" | "hat" => {
                self.atom(chars, pen);
                let accent = if name == "hat" { '\u{302}' } else { '\u{304}' };
                self.runs.last_mut().into_iter().for_each(|run| run.text.push(accent));
            }
            "frac" | "sqrt" => {
                self.write(if name == "sqrt" { "√" } else { "" }, pen);
                self.bracketed(chars, pen);
                if name == "frac" {
                    self.write("/", pen);
                    self.bracketed(chars, pen);
                }
            }
            _ => match SYMBOLS.split(' ').skip_while(|word| *word != name).nth(1) {
                Some(symbol) => self.write(symbol, pen),
                None => {
                    self.vm.artifacts.remark(format!("The math command `\\{name:.30}` is shown as it was written."));
                    self.write(&format!("\\{name}"), pen);
                }
            },
        }
    }

    /// An argument that is set on one line, where a sum needs brackets.
    fn bracketed(&mut self, chars: &mut Peekable<Chars>, pen: Pen) {
        let is_compound =
            chars.peek() == Some(&'{') && chars.clone().take_while(|&c| c != '}').any(|c| "+-/ ".contains(c));
        self.write(if is_compound { "(" } else { "" }, pen);
        self.atom(chars, pen);
        self.write(if is_compound { ")" } else { "" }, pen);
    }
}
