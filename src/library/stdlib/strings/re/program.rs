//! A pattern's tree to instructions. Repeats count in registers, so a program is as small as its pattern.

use memchr::memmem::Finder;

use super::classes::{AsciiSet, Case, Single};
use super::parse::{Anchor, Greed, Node, Times};
use super::source;
use crate::runtime::prelude::*;

/// How many instructions after a run are read to learn what can follow it.
const LOOK_AHEAD: usize = 8;

/// A repeat of one character, which needs only one backtrack frame.
pub(super) struct Run {
    pub(super) single: Single,
    pub(super) times: Times,
    pub(super) ascii: AsciiSet,
    /// The rest of the pattern can match only at a character that this admits, or at the end.
    pub(super) followers: AsciiSet,
}

pub(super) enum Instruction {
    One(Single),
    /// Several characters that stand for themselves.
    Literal(String),
    Run(Box<Run>),
    Anchor(Anchor),
    /// Goes on, and comes back to the other address on failure.
    Fork(usize),
    Jump(usize),
    OpenGroup(usize),
    CloseGroup(usize),
    Reference(usize, Case),
    JumpUnlessMatched {
        group: usize,
        to: usize,
    },
    /// A loop has two registers: its count, and where its last optional pass began.
    EnterLoop(usize),
    /// Chooses between `exit` and another pass, which starts with the `Pass` that follows.
    Loop {
        registers: usize,
        times: Times,
        exit: usize,
    },
    Pass {
        registers: usize,
        min: usize,
    },
    /// Notes the height of the backtrack stack and the position, in two registers.
    Mark(usize),
    /// Forgets the choices made since the mark.
    Commit(usize),
    /// Goes back to the position of the mark.
    Rewind(usize),
    StepBack(usize),
    Fail,
    Accept,
}

/// Where a search need try to match.
pub(super) enum Prefilter {
    Anywhere,
    AtStart,
    Prefix(Box<Finder<'static>>),
    /// At these ASCII characters, and at any beyond ASCII.
    FirstChar(AsciiSet),
}

pub(super) struct Program {
    pub(super) instructions: Vec<Instruction>,
    pub(super) prefilter: Prefilter,
    /// Not counting the whole match.
    pub(super) groups: usize,
    /// The start and the end of each group, then the last group closed, then those of loops and marks.
    pub(super) registers: usize,
}

impl Instruction {
    fn is_group_edge(&self) -> bool {
        matches!(self, Self::OpenGroup(_) | Self::CloseGroup(_))
    }
}

impl Program {
    pub(super) fn compile(vm: &mut Vm, root: Node, groups: usize) -> Result<Self> {
        let prefilter = first_chars(&root)
            .filter(|&(_, may_be_empty)| !may_be_empty)
            .map_or(Prefilter::Anywhere, |(chars, _)| Prefilter::FirstChar(AsciiSet::new(chars)));
        let mut program = Self { instructions: Vec::new(), prefilter, groups, registers: 2 * groups + 3 };
        program.emit(vm, root)?;
        program.instructions.push(Instruction::Accept);
        for address in 0..program.instructions.len() {
            if let [Instruction::Run(run), later @ ..] = &mut program.instructions[address..] {
                run.followers = AsciiSet::new(leading_chars(later));
            }
        }
        let seek = |prefix: &str| Prefilter::Prefix(Box::new(Finder::new(prefix).into_owned()));
        match program.instructions.iter().find(|instruction| !instruction.is_group_edge()) {
            Some(Instruction::Anchor(Anchor::Start)) => program.prefilter = Prefilter::AtStart,
            Some(Instruction::One(Single::Char(c))) => program.prefilter = seek(c.encode_utf8(&mut [0; 4])),
            Some(Instruction::Literal(text)) => program.prefilter = seek(&text[..text.floor_char_boundary(16)]),
            _ => {}
        }
        Ok(program)
    }

    pub(super) fn last_group_register(&self) -> usize {
        2 * self.groups + 2
    }

    fn new_registers(&mut self) -> usize {
        self.registers += 2;
        self.registers - 2
    }

    /// Leaves room for an instruction whose target is not known yet.
    fn gap(&mut self) -> usize {
        self.instructions.push(Instruction::Fail);
        self.instructions.len() - 1
    }

    /// Fills a gap with an instruction that leads to whatever comes next.
    fn fill(&mut self, gap: usize, instruction: impl FnOnce(usize) -> Instruction) {
        self.instructions[gap] = instruction(self.instructions.len());
    }

    fn emit(&mut self, vm: &mut Vm, node: Node) -> Result<()> {
        vm.nested(|vm| self.emit_node(vm, node))
    }

    fn emit_node(&mut self, vm: &mut Vm, node: Node) -> Result<()> {
        match node {
            Node::Single(single) => self.instructions.push(Instruction::One(single)),
            Node::Anchor(anchor) => self.instructions.push(Instruction::Anchor(anchor)),
            Node::Reference(group, case) => self.instructions.push(Instruction::Reference(group, case)),
            Node::Sequence(items) => self.emit_sequence(vm, items)?,
            Node::Either(mut options) => {
                let (last, mut exits) = (options.pop(), Vec::new());
                for option in options {
                    let fork = self.gap();
                    self.emit(vm, option)?;
                    exits.push(self.gap());
                    self.fill(fork, Instruction::Fork);
                }
                last.map_or(Ok(()), |last| self.emit(vm, last))?;
                exits.into_iter().for_each(|exit| self.fill(exit, Instruction::Jump));
            }
            Node::Group(group, body) => {
                self.instructions.push(Instruction::OpenGroup(group));
                self.emit(vm, *body)?;
                self.instructions.push(Instruction::CloseGroup(group));
            }
            Node::Conditional(group, options) => {
                let ([yes, no], test) = (*options, self.gap());
                self.emit(vm, yes)?;
                let exit = self.gap();
                self.fill(test, |to| Instruction::JumpUnlessMatched { group, to });
                self.emit(vm, no)?;
                self.fill(exit, Instruction::Jump);
            }
            Node::Atomic(body) => {
                let mark = self.new_registers();
                self.instructions.push(Instruction::Mark(mark));
                self.emit(vm, *body)?;
                self.instructions.push(Instruction::Commit(mark));
            }
            Node::Look { body, behind, negated } => {
                let mark = self.new_registers();
                self.instructions.push(Instruction::Mark(mark));
                let fork = negated.then(|| self.gap());
                match behind {
                    Some((least, _)) if least > u32::MAX as usize => {
                        return Err(source::error(vm, "looks too much behind"));
                    }
                    Some((least, most)) if least != most => {
                        return Err(source::error(vm, "look-behind requires fixed-width pattern"));
                    }
                    _ => self.instructions.extend(behind.map(|(width, _)| Instruction::StepBack(width))),
                }
                self.emit(vm, *body)?;
                self.instructions.extend([
                    Instruction::Commit(mark),
                    if negated { Instruction::Fail } else { Instruction::Rewind(mark) },
                ]);
                fork.into_iter().for_each(|fork| self.fill(fork, Instruction::Fork));
            }
            Node::Repeat(body, times) => self.emit_repeat(vm, *body, times)?,
        }
        Ok(())
    }

    fn emit_sequence(&mut self, vm: &mut Vm, items: Vec<Node>) -> Result<()> {
        let literal = |node: &Node| if let Node::Single(Single::Char(c)) = node { Some(*c) } else { None };
        let mut items = items.into_iter();
        loop {
            let text: String = items.as_slice().iter().map_while(literal).collect();
            if let count @ 2.. = text.chars().count() {
                items.nth(count - 1);
                self.instructions.push(Instruction::Literal(text));
            }
            let Some(item) = items.next() else { return Ok(()) };
            self.emit(vm, item)?;
        }
    }

    fn emit_repeat(&mut self, vm: &mut Vm, body: Node, times: Times) -> Result<()> {
        match body {
            Node::Single(single) => {
                let (ascii, followers) = (AsciiSet::new(single.ascii_matches()), AsciiSet::new(u128::MAX));
                self.instructions.push(Instruction::Run(Box::new(Run { single, times, ascii, followers })))
            }
            Node::Sequence(mut items) if items.len() == 1 => {
                self.emit(vm, Node::Repeat(Box::new(items.remove(0)), times))?
            }
            // Python does not backtrack into an earlier pass of a possessive repeat either.
            _ if times.greed == Greed::Possessive => {
                let repeat =
                    Node::Repeat(Box::new(Node::Atomic(Box::new(body))), Times { greed: Greed::Greedy, ..times });
                self.emit(vm, Node::Atomic(Box::new(repeat)))?;
            }
            _ if (times.min, times.max, times.greed) == (0, 1, Greed::Greedy) => {
                let fork = self.gap();
                self.emit(vm, body)?;
                self.fill(fork, Instruction::Fork);
            }
            _ => {
                let registers = self.new_registers();
                self.instructions.push(Instruction::EnterLoop(registers));
                let head = self.gap();
                self.instructions.push(Instruction::Pass { registers, min: times.min });
                self.emit(vm, body)?;
                self.instructions.push(Instruction::Jump(head));
                self.fill(head, |exit| Instruction::Loop { registers, times, exit });
            }
        }
        Ok(())
    }
}

/// The ASCII characters at which these instructions may match. It is all of them where that is not plain.
fn leading_chars(instructions: &[Instruction]) -> u128 {
    let mut chars = 0;
    for instruction in instructions.iter().take(LOOK_AHEAD).filter(|instruction| !instruction.is_group_edge()) {
        match instruction {
            Instruction::One(single) => return chars | single.ascii_matches(),
            Instruction::Literal(text) => return chars | 1_u128.unbounded_shl(text.as_bytes()[0].into()),
            Instruction::Run(run) if run.times.min > 0 => return chars | run.single.ascii_matches(),
            Instruction::Run(run) => chars |= run.single.ascii_matches(),
            _ => break,
        }
    }
    u128::MAX
}

/// The ASCII characters that a match of `node` can start with, and whether it can be empty, where that is known.
fn first_chars(node: &Node) -> Option<(u128, bool)> {
    match node {
        Node::Single(single) => Some((single.ascii_matches(), false)),
        Node::Anchor(_) | Node::Look { .. } => Some((0, true)),
        Node::Reference(..) | Node::Conditional(..) => None,
        Node::Group(_, body) | Node::Atomic(body) => first_chars(body),
        Node::Repeat(body, times) => {
            first_chars(body).map(|(chars, may_be_empty)| (chars, may_be_empty || times.min == 0))
        }
        Node::Either(options) => options
            .iter()
            .try_fold((0, false), |all, option| first_chars(option).map(|one| (all.0 | one.0, all.1 || one.1))),
        Node::Sequence(items) => items.iter().try_fold((0, true), |all, item| {
            if all.1 { first_chars(item).map(|one| (all.0 | one.0, one.1)) } else { Some(all) }
        }),
    }
}
