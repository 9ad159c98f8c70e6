//! Finds what a script uses that puffadder lacks, without running it.

use foldhash::{HashMap, HashSet};

use super::{ErrorKind, RunError};
use crate::budget::stack;
use crate::library::LIBRARY;
use crate::runtime::text::suggest;
use crate::runtime::value::NativeType;
use crate::runtime::{Module, hints, is_unsupported_in_class};
use crate::syntax::Span;
use crate::syntax::tree::{
    ClassDef, Expr, ExprKind, Import, ImportBinding, Program, Stmt, StmtKind, Target, Try, Variable,
};
use crate::syntax::walk::{Part, Walker};

const MAX_PROBLEMS: usize = 50;

/// What a name was imported as.
#[derive(Clone, Copy)]
enum Known {
    Module(&'static Module),
    Type(&'static NativeType),
}

struct Checker<'a> {
    program: &'a Program,
    modules: &'a [&'static Module],
    /// The names that something other than an import binds. Nothing is assumed of them.
    assigned: HashSet<&'a str>,
    imported: HashMap<&'a str, Known>,
    starred: Vec<&'static Module>,
    /// Up to here in the source, a `try` catches exceptions. It cannot catch what is unsupported.
    guarded_until: u32,
    problems: Vec<(u32, RunError)>,
}

/// In the order of the source. `modules` are those that may be imported.
pub(crate) fn find(program: &Program, modules: &[&'static Module]) -> Vec<RunError> {
    let refusals = program.refusals.iter().take(MAX_PROBLEMS);
    let problems = refusals
        .map(|refusal| (refusal.span.start, RunError::from_refusal(refusal.clone(), &program.source)))
        .collect();
    let (assigned, imported, starred) = Default::default();
    let mut checker = Checker { program, modules, assigned, imported, starred, guarded_until: 0, problems };
    stack::with_room(|| {
        Walker(|part| checker.note_assigned(part)).program(program);
        Walker(|part| checker.check(part)).program(program);
    });
    checker.problems.sort_by_key(|(start, _)| *start);
    let mut seen = HashSet::default();
    let problems = checker.problems.into_iter().map(|(_, problem)| problem);
    problems.filter(|problem| seen.insert((problem.line(), problem.message().to_owned()))).take(MAX_PROBLEMS).collect()
}

impl<'a> Checker<'a> {
    fn note_assigned(&mut self, part: Part<'a>) -> bool {
        match part {
            Part::Stmt(Stmt { kind: StmtKind::Import(_), .. }) => return false,
            Part::Target(Target::Store(variable) | Target::StoreCell(variable)) => {
                self.assigned.extend([&*variable.name])
            }
            Part::Expr(Expr { kind: ExprKind::Function(node), .. }) => {
                self.assigned.extend(node.code.parameters.iter().map(|name| &**name))
            }
            _ => {}
        }
        true
    }

    fn check(&mut self, part: Part<'a>) -> bool {
        match part {
            _ if self.problems.len() >= 2 * MAX_PROBLEMS => return false,
            Part::Stmt(Stmt { kind: StmtKind::Try(node), .. }) => self.guard(node),
            Part::Stmt(Stmt { kind: StmtKind::Import(import), span, .. }) => self.import(import, *span),
            Part::Expr(expr) => match &expr.kind {
                ExprKind::Attribute(..) => return self.resolve(expr).is_err(),
                ExprKind::MethodCall(call) if let Ok(Some(owner)) = self.resolve(&call.receiver) => {
                    self.member(owner, &call.name, expr.span);
                }
                ExprKind::Call(call) if let ExprKind::Load(callee) = &call.callee.kind => {
                    self.global_function(callee, expr.span)
                }
                ExprKind::Class(class) => self.class(class, expr.span),
                _ => {}
            },
            _ => {}
        }
        true
    }

    fn guard(&mut self, node: &Try) {
        if let (Some(last), false) = (node.body.last(), node.handlers.is_empty()) {
            self.guarded_until = self.guarded_until.max(last.span.end);
        }
    }

    fn unsupported(&mut self, span: Span, what: String, hint: Option<String>) {
        let problem = RunError::located(
            ErrorKind::Unsupported,
            None,
            &format!("{what} is not supported"),
            span,
            &self.program.source,
        );
        self.problems.push((span.start, problem.with_hint(hint)));
    }

    fn exception(&mut self, span: Span, class: &str, message: &str, hint: Option<String>) {
        if span.start >= self.guarded_until {
            let problem = RunError::located(ErrorKind::Exception, Some(class), message, span, &self.program.source);
            self.problems.push((span.start, problem.with_hint(hint)));
        }
    }

    fn module(&self, name: &str) -> Option<&'static Module> {
        self.modules.iter().copied().find(|module| module.name == name)
    }

    fn import(&mut self, Import { module: name, binding }: &'a Import, span: Span) {
        let Some(module) = self.module(name) else {
            let (message, hint) = hints::missing_module(name, self.modules);
            return self.exception(span, "ModuleNotFoundError", &message, Some(hint));
        };
        match binding {
            ImportBinding::Module(target) => self.bind(target, Some(Known::Module(module))),
            ImportBinding::Package(target) => {
                self.bind(target, self.module(name.split('.').next().unwrap_or(name)).map(Known::Module))
            }
            ImportBinding::Members(members) => {
                for (member, target) in members.iter().take(1000) {
                    let found = self.module_member(module, member, span).unwrap_or_else(|hint| {
                        self.exception(
                            span,
                            "ImportError",
                            &format!("cannot import name '{member}' from '{name}'"),
                            hint,
                        );
                        None
                    });
                    self.bind(target, found);
                }
            }
            ImportBinding::Everything if self.starred.iter().all(|known| known.name != module.name) => {
                self.starred.push(module)
            }
            ImportBinding::Everything => {}
        }
    }

    fn bind(&mut self, target: &'a Target, known: Option<Known>) {
        let (Target::Store(variable) | Target::StoreCell(variable)) = target else { return };
        match known {
            Some(known) => self.imported.extend([(&*variable.name, known)]),
            None => self.assigned.extend([&*variable.name]),
        }
    }

    /// The error, for a name that the real module lacks too, is the hint.
    fn module_member(
        &mut self,
        module: &'static Module,
        name: &str,
        span: Span,
    ) -> Result<Option<Known>, Option<String>> {
        let submodule = || self.module(&format!("{}.{name}", module.name)).map(Known::Module);
        match module.all_types().find(|class| class.name == name).map(Known::Type).or_else(submodule) {
            None if name.starts_with("__") || module.names().any(|known| known == name) => Ok(None),
            None if name.starts_with('_') || module.lacks(name) => {
                self.unsupported(span, format!("`{}.{name}`", module.name), None);
                Ok(None)
            }
            // Only a run can tell which members it computes.
            None if module.names().any(|known| known == "__getattr__") => Ok(None),
            None => Err(self.problems.len().lt(&MAX_PROBLEMS).then(|| suggest(name, module.names())).flatten()),
            found => Ok(found),
        }
    }

    fn member(&mut self, owner: Known, name: &str, span: Span) -> Option<Known> {
        match owner {
            Known::Module(module) => self.module_member(module, name, span).unwrap_or_else(|hint| {
                self.exception(
                    span,
                    "AttributeError",
                    &format!("module '{}' has no attribute '{name}'", module.name),
                    hint,
                );
                None
            }),
            Known::Type(class) => {
                if class.table(&LIBRARY).lacks.split_ascii_whitespace().any(|lacking| lacking == name) {
                    self.unsupported(span, format!("`{}.{name}`", class.name), None);
                }
                None
            }
        }
    }

    /// Checks a chain of attributes on a name, and tells what it stands for. It is an error for any other expression.
    fn resolve(&mut self, expr: &Expr) -> Result<Option<Known>, ()> {
        match &expr.kind {
            ExprKind::Load(Variable { name, .. }) | ExprKind::LoadCell(Variable { name, .. }) => {
                Ok(self.imported.get(&**name).copied().filter(|_| !self.assigned.contains(&**name)))
            }
            ExprKind::Attribute(_, owner, name) => {
                Ok(self.resolve(owner)?.and_then(|owner| self.member(owner, name, expr.span)))
            }
            _ => Err(()),
        }
    }

    /// Only a call counts, since an input may be named `input`.
    fn global_function(&mut self, Variable { name, slot, .. }: &Variable, span: Span) {
        if !slot.is_static() || self.assigned.contains(&**name) || self.imported.contains_key(&**name) {
        } else if let Some(module) = self.starred.iter().find(|module| module.lacks(name)) {
            self.unsupported(span, format!("`{}.{name}`", module.name), None);
        } else if LIBRARY.builtins.lacks(name)
            && self.starred.iter().all(|module| module.names().all(|known| known != &**name))
        {
            self.unsupported(span, format!("`{name}`"), hints::instead_of(name));
        }
    }

    fn class(&mut self, class: &ClassDef, span: Span) {
        let is_named = |expr: &Expr, names: &[&str]| match &expr.kind {
            ExprKind::Load(Variable { name, .. }) | ExprKind::Attribute(_, _, name) => names.contains(&&**name),
            _ => false,
        };
        let mut keywords = class.arguments.keywords.iter();
        let metaclass = keywords.find(|(name, _)| {
            name.is_some_and(|name| self.program.statics[name.index as usize].as_text() == Some("metaclass"))
        });
        if metaclass.is_some_and(|(_, value)| !is_named(value, &["ABCMeta", "type"]))
            || class.arguments.positional.iter().any(|base| is_named(base, &["type", "ABCMeta"]))
                && !self.assigned.contains("type")
        {
            self.unsupported(span, "a metaclass".into(), None);
        }
        for variable in class.variables.iter().filter(|variable| is_unsupported_in_class(&variable.name)) {
            self.unsupported(span, format!("defining `{}`", variable.name), None);
        }
    }
}
