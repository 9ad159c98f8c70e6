//! Which scope owns each name, and where in its frame the name lives.
//!
//! The first lowering pass records bindings and uses. [`Scopes::resolve_from`] assigns slots, and the second
//! pass, which opens the same scopes in the same order, reads them.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::syntax::tree::{Capture, FrameLayout, Name, Slot};
use crate::syntax::{Refusal, Result, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Module,
    Function,
    /// The body of a class, whose variables the scopes inside it cannot see.
    Class,
    /// A generator expression, which has a frame of its own.
    Generator,
    /// A list, set or dict comprehension, which shares the frame around it.
    Comprehension,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Used,
    Parameter,
    Bound,
    Global,
    Nonlocal(Span),
}

/// Where a name was found.
pub(super) enum Place {
    Global,
    Local(Slot),
    Cell(Slot),
    /// A cell of an enclosing function.
    Free(Slot),
    /// A copy of an enclosing function's variable, which no longer changes.
    Copied(Slot),
}

#[derive(Clone, Copy)]
struct Symbol {
    role: Role,
    /// The scope whose variable this is, unless it is a global.
    owner: Option<usize>,
    slot: u32,
    /// It is captured and may still change, so it lives in a cell.
    has_cell: bool,
    /// If it is bound at most once in a call, the first scope that opens after that. From there on a copy is as good as a cell.
    settled_from: Option<usize>,
}

struct Scope {
    kind: ScopeKind,
    parent: usize,
    /// The scope whose frame holds this one's variables.
    frame: usize,
    qualified_name: String,
    symbols: IndexMap<Name, Symbol, RandomState>,
    frame_size: u32,
    /// Variables of outer frames, by their scope and slot there.
    captures: IndexMap<(usize, u32), Capture, RandomState>,
}

pub(super) struct Scopes {
    scopes: Vec<Scope>,
    current: usize,
    opened: usize,
    resolved: bool,
    /// The scope in which bindings are being lowered that run at most once in a call.
    binding_once: Option<usize>,
}

impl Scopes {
    pub(super) fn new() -> Self {
        let mut scopes = Self { scopes: Vec::new(), current: 0, opened: 0, resolved: false, binding_once: None };
        scopes.open(ScopeKind::Module, "");
        scopes
    }

    pub(super) fn open(&mut self, kind: ScopeKind, name: &str) {
        if !self.resolved {
            let outer = self.scopes.get(self.current);
            let frame = outer.filter(|_| kind == ScopeKind::Comprehension).map_or(self.opened, |outer| outer.frame);
            let qualified_name = match outer.map(|outer| &self.scopes[outer.frame]) {
                Some(outer) if outer.kind == ScopeKind::Function => format!("{}.<locals>.{name}", outer.qualified_name),
                Some(outer) if outer.kind == ScopeKind::Class => format!("{}.{name}", outer.qualified_name),
                _ => name.to_owned(),
            };
            let (symbols, captures) = Default::default();
            self.scopes.push(Scope {
                kind,
                parent: self.current,
                frame,
                qualified_name,
                symbols,
                frame_size: 0,
                captures,
            });
        }
        self.current = self.opened;
        self.opened += 1;
    }

    pub(super) fn close(&mut self) {
        self.current = self.scopes[self.current].parent;
    }

    pub(super) fn kind(&self) -> ScopeKind {
        self.scopes[self.current].kind
    }

    pub(super) fn qualified_name(&self) -> &str {
        &self.scopes[self.current].qualified_name
    }

    /// Records a use or a binding of `name`, and tells where it lives.
    pub(super) fn place(&mut self, name: &str, role: Role) -> Place {
        if !self.resolved {
            self.note(self.current, name, role);
            // Inside a scope the tree is thrown away, so any slot will do.
            return if self.current == 0 { Place::Global } else { Place::Local(Slot::in_frame(0)) };
        }
        let scope = &self.scopes[self.current];
        let Some(owner) = scope.symbols.get(name).and_then(|symbol| symbol.owner) else { return Place::Global };
        let symbol = self.scopes[owner].symbols[name];
        match self.scopes[scope.frame].captures.get(&(owner, symbol.slot)) {
            Some(capture) if symbol.has_cell => Place::Free(Slot::in_frame(capture.inner)),
            Some(capture) => Place::Copied(Slot::in_frame(capture.inner)),
            None if symbol.has_cell => Place::Cell(Slot::in_frame(symbol.slot)),
            None => Place::Local(Slot::in_frame(symbol.slot)),
        }
    }

    fn note(&mut self, scope: usize, name: &str, role: Role) {
        let is_once = role == Role::Parameter || role == Role::Bound && self.binding_once == Some(scope);
        let (symbols, settled_from) = (&mut self.scopes[scope].symbols, is_once.then_some(self.opened));
        match symbols.get_mut(name) {
            Some(symbol) if symbol.role == Role::Used => (symbol.role, symbol.settled_from) = (role, settled_from),
            Some(symbol) if role != Role::Used => symbol.settled_from = None,
            Some(_) => {}
            None => {
                symbols.insert(name.into(), Symbol { role, owner: None, slot: 0, has_cell: false, settled_from });
            }
        }
    }

    /// Tells whether the bindings that follow run at most once in a call of the current scope.
    pub(super) fn bind_once(&mut self, is_once: bool) {
        self.binding_once = (is_once && self.kind() == ScopeKind::Function).then_some(self.current);
    }

    /// Binds the target of `:=`, which belongs to the function around any comprehensions.
    pub(super) fn bind_walrus(&mut self, name: &str, span: Span) -> Result<()> {
        let mut scope = self.current;
        while matches!(self.scopes[scope].kind, ScopeKind::Generator | ScopeKind::Comprehension) {
            if self.scopes[scope].symbols.get(name).is_some_and(|symbol| symbol.role == Role::Bound) {
                return Err(Refusal::invalid(
                    span,
                    format!("assignment expression cannot rebind comprehension iteration variable '{name}'"),
                ));
            }
            scope = self.scopes[scope].parent;
        }
        self.binding_once = None;
        self.note(scope, name, Role::Bound);
        Ok(())
    }

    /// Records a `global` or `nonlocal` statement.
    pub(super) fn declare(&mut self, name: &str, role: Role, span: Span) -> Result<()> {
        if self.resolved {
            return Ok(());
        }
        let keyword = if role == Role::Global { "global" } else { "nonlocal" };
        let message = match (self.scopes[self.current].symbols.get(name).map(|symbol| symbol.role), role) {
            (_, Role::Nonlocal(_)) if self.current == 0 => {
                "nonlocal declaration not allowed at module level".to_owned()
            }
            (None, _) | (Some(Role::Global), Role::Global) | (Some(Role::Nonlocal(_)), Role::Nonlocal(_)) => {
                self.note(self.current, name, role);
                return Ok(());
            }
            (Some(Role::Parameter), _) => format!("name '{name}' is parameter and {keyword}"),
            (Some(Role::Bound), _) => format!("name '{name}' is assigned to before {keyword} declaration"),
            (Some(Role::Used), _) => format!("name '{name}' is used prior to {keyword} declaration"),
            _ => format!("name '{name}' is nonlocal and global"),
        };
        Err(Refusal::invalid(span, message))
    }

    /// A slot of the current frame that no name refers to.
    pub(super) fn temporary(&mut self) -> Slot {
        Slot::in_frame(if self.resolved { self.new_slot(self.scopes[self.current].frame) } else { 0 })
    }

    fn new_slot(&mut self, frame: usize) -> u32 {
        self.scopes[frame].frame_size += 1;
        self.scopes[frame].frame_size - 1
    }

    /// The slots of the current scope's variables that live in cells.
    pub(super) fn cells(&self) -> Box<[u32]> {
        self.scopes[self.current].symbols.values().filter(|symbol| symbol.has_cell).map(|symbol| symbol.slot).collect()
    }

    pub(super) fn frame_layout(&self) -> FrameLayout {
        let scope = &self.scopes[self.current];
        FrameLayout {
            size: scope.frame_size,
            cells: self.cells(),
            captures: scope.captures.values().copied().collect(),
        }
    }

    /// Starts the first pass over a top-level statement, and gives the number of the first scope that it may open.
    pub(super) fn begin_statement(&mut self) -> usize {
        self.resolved = false;
        self.opened
    }

    /// Starts the second pass, and tells whether there are any scopes for it.
    pub(super) fn resolve_from(&mut self, first: usize) -> Result<bool> {
        // Parameters were noted first, so they get the first slots.
        for scope in first..self.scopes.len() {
            for index in 0..self.scopes[scope].symbols.len() {
                if matches!(self.scopes[scope].symbols[index].role, Role::Parameter | Role::Bound) {
                    let slot = self.new_slot(self.scopes[scope].frame);
                    let symbol = &mut self.scopes[scope].symbols[index];
                    (symbol.owner, symbol.slot) = (Some(scope), slot);
                }
            }
        }
        for scope in first..self.scopes.len() {
            for index in 0..self.scopes[scope].symbols.len() {
                self.resolve_outer(scope, index)?;
            }
        }
        (self.opened, self.resolved) = (first, true);
        Ok(first < self.scopes.len())
    }

    fn resolve_outer(&mut self, scope: usize, index: usize) -> Result<()> {
        let Some((name, &Symbol { role: role @ (Role::Used | Role::Nonlocal(_)), .. })) =
            self.scopes[scope].symbols.get_index(index)
        else {
            return Ok(());
        };
        match (self.find_owner(self.scopes[scope].parent, name), role) {
            (Some((owner, symbol)), _) => {
                self.scopes[scope].symbols[index].owner = Some(owner);
                let is_captured = self.scopes[scope].frame != self.scopes[owner].frame;
                let variable = &mut self.scopes[owner].symbols[symbol];
                let is_settled = role == Role::Used && variable.settled_from.is_some_and(|first| first <= scope);
                variable.has_cell |= is_captured && !is_settled;
                self.capture(self.scopes[scope].frame, owner, symbol);
            }
            (None, Role::Nonlocal(span)) => {
                return Err(Refusal::invalid(span, format!("no binding for nonlocal '{name}' found")));
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// The innermost scope from `scope` outwards that binds `name`, and the name's index in it.
    fn find_owner(&self, mut scope: usize, name: &str) -> Option<(usize, usize)> {
        while scope != 0 {
            match self.scopes[scope].symbols.get_full(name) {
                _ if self.scopes[scope].kind == ScopeKind::Class && name != super::classes::CLASS_CELL => {
                    scope = self.scopes[scope].parent
                }
                Some((index, _, Symbol { role: Role::Parameter | Role::Bound, .. })) => return Some((scope, index)),
                Some((_, _, Symbol { role: Role::Global, .. })) => return None,
                _ => scope = self.scopes[scope].parent,
            }
        }
        None
    }

    /// Passes a variable down through every frame from its owner's to `frame`, and returns its slot there.
    fn capture(&mut self, frame: usize, owner: usize, symbol: usize) -> u32 {
        let slot = self.scopes[owner].symbols[symbol].slot;
        if frame == self.scopes[owner].frame {
            return slot;
        }
        if let Some(capture) = self.scopes[frame].captures.get(&(owner, slot)) {
            return capture.inner;
        }

        let outer = self.capture(self.scopes[self.scopes[frame].parent].frame, owner, symbol);
        let inner = self.new_slot(frame);
        self.scopes[frame].captures.insert((owner, slot), Capture { outer, inner });
        inner
    }
}
