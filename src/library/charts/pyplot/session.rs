//! The open figures, and how each becomes an artifact.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::prelude::*;
use crate::library::builtins::Bytes;
use crate::library::charts::drawing::{to_png, to_svg};
use crate::library::charts::layout::lay_out;
use crate::runtime::Form;

#[derive(Default)]
pub(crate) struct Session {
    /// The current one is last.
    open: RefCell<MeteredVec<Node<Figure>>>,
    /// Scripts call `savefig` after `show`, which has closed the figure.
    last_shown: RefCell<Option<Node<Figure>>>,
    pub(super) theme: RefCell<Theme>,
    /// Parts of a figure are borrowed, while a tick formatter may run script code.
    is_drawing: Cell<bool>,
}

impl Session {
    /// Every use of a figure starts here.
    pub(crate) fn enter(vm: &mut Vm) -> Result<Rc<Self>> {
        let session = vm.state::<Self>();
        if session.is_drawing.get() {
            return Err(Error::unsupported("using a figure from inside a tick formatter"));
        }
        vm.artifacts.keep_open(finish);
        vm.charge(20).map(|()| session)
    }

    pub(super) fn theme(vm: &mut Vm) -> Theme {
        vm.state::<Self>().theme.borrow().clone()
    }

    /// Runs work that borrows a figure and calls tick formatters.
    pub(super) fn drawing<T>(vm: &mut Vm, work: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
        let session = vm.state::<Self>();
        let was_drawing = session.is_drawing.replace(true);
        let result = work(vm);
        session.is_drawing.set(was_drawing);
        result
    }

    pub(super) fn figures(&self, vm: &mut Vm) -> Result<MeteredVec<Node<Figure>>> {
        let mut figures = MeteredVec::from_slice(&self.open.borrow())?;
        vm.charge(4 * figures.len())?;
        figures.sort_by_key(|figure| figure.get().number);
        Ok(figures)
    }

    pub(crate) fn current(&self) -> Option<Node<Figure>> {
        self.open.borrow().last().cloned()
    }

    pub(super) fn current_or_shown(&self) -> Option<Node<Figure>> {
        self.current().or_else(|| self.last_shown.borrow().clone())
    }

    pub(super) fn make_current(&self, vm: &mut Vm, figure: &Node<Figure>) -> Result<()> {
        self.forget(vm, figure)?;
        Ok(self.open.borrow_mut().push(figure.clone())?)
    }

    fn forget(&self, vm: &mut Vm, figure: &Node<Figure>) -> Result<()> {
        let mut open = self.open.borrow_mut();
        open.retain(|other| !other.is(figure));
        vm.charge(open.len())
    }

    pub(super) fn close(&self, vm: &mut Vm, figure: &Node<Figure>) -> Result<()> {
        self.forget(vm, figure).and_then(|()| deliver(vm, figure))
    }

    pub(super) fn show(&self, vm: &mut Vm) -> Result<()> {
        self.last_shown.replace(self.current_or_shown());
        self.figures(vm)?.iter().try_for_each(|figure| self.close(vm, figure))
    }
}

fn finish(vm: &mut Vm, has_succeeded: bool) -> Result<()> {
    let session = vm.state::<Session>();
    let shown = if has_succeeded { session.show(vm) } else { Ok(()) };
    drop((session.open.take(), session.last_shown.take()));
    shown
}

/// Makes an artifact of a figure, unless it is blank or has not changed since it last became one.
pub(super) fn deliver(vm: &mut Vm, figure: &Node<Figure>) -> Result<()> {
    let count = figure.get().mark_count();
    vm.charge(figure.get().axes.len())?;
    if count == 0 || figure.get().marks_delivered == Some(count) {
        return Ok(());
    }
    let (is_png, dpi) = (vm.artifacts.prefers_png, figure.get().dpi);
    let path = vm.artifacts.next_path("figure", if is_png { "png" } else { "svg" });
    write(vm, figure, &path, &Output { is_png, dpi, background: None })?;
    let mut figure = figure.edit();
    (figure.marks_delivered, figure.shown_as) = (Some(count), Some(path));
    Ok(())
}

struct Output {
    is_png: bool,
    dpi: f64,
    background: Option<Colour>,
}

fn render(vm: &mut Vm, figure: &Node<Figure>, output: &Output) -> Result<(Vec<u8>, Held)> {
    let mut scene = Session::drawing(vm, |vm| lay_out(vm, &figure.get()))?;
    scene.background = output.background.unwrap_or(scene.background);
    let image =
        if output.is_png { to_png(vm, &scene, output.dpi)? } else { to_svg(vm, &scene)?.into_string().into_bytes() };
    let held = Held::new(image.capacity())?;
    Ok((image, held))
}

fn write(vm: &mut Vm, figure: &Node<Figure>, path: &str, output: &Output) -> Result<()> {
    let (image, _held) = render(vm, figure, output)?;
    let (chart, bytes) = summary::summarise(vm, &figure.get())?;
    vm.write_artifact(path, &image, figure.get().origin, Form::Figure(chart), bytes)
}

pub(super) fn save(vm: &mut Vm, Fig(figure): Fig, target: &Value, mut options: Options) -> Result<()> {
    let path = target.as_indexed_str().map(|path| &path.as_str()[..path.floor_char_boundary(2000)]);
    let (stem, extension) = path.map_or(("", None), |path| match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => (stem, Some(extension.to_ascii_lowercase())),
        _ => (path, None),
    });
    let format =
        options.word("format")?.map(|format| format.to_ascii_lowercase()).or(extension.clone()).unwrap_or("png".into());
    let is_png = match &*format {
        "png" | "jpg" | "jpeg" | "tif" | "tiff" | "webp" | "gif" => true,
        "svg" | "pdf" | "eps" | "ps" => false,
        _ => {
            return Err(Error::value_error(format!(
                "Format '{format:.20}' is not supported (supported formats: png, svg)"
            )));
        }
    };
    let own = if is_png { "png" } else { "svg" };
    if format != own && path.is_none() {
        return Err(
            Error::unsupported(format_args!("the image format `{format}`")).with_hint(Some("Use png or svg.".into()))
        );
    } else if format != own {
        vm.artifacts.remark(format!("There is no {format} format, so the figure was saved as {own}."));
    }
    let dpi =
        options.take("dpi").filter(|dpi| dpi.as_str().is_none()).map(|dpi| bounded(vm, &dpi, 1.0..=1e5)).transpose()?;
    let face = options
        .take("facecolor")
        .filter(|face| face.as_str() != Some("auto"))
        .map(|face| colour(vm, &face))
        .transpose()?;
    let background = options.flag(vm, "transparent")?.unwrap_or(false).then_some(Colour::CLEAR).or(face);
    // Nothing is ever clipped, and there is no border to colour.
    options.skip("bbox_inches bbox_extra_artists pad_inches edgecolor");
    options.finish(vm, "savefig")?;
    let output = Output { is_png, dpi: dpi.or(figure.get().theme.saved_dpi).unwrap_or(figure.get().dpi), background };
    let Some(path) = path else {
        let (image, _held) = render(vm, &figure, &output)?;
        let bytes = Value::object(Bytes::new(&image)?)?.with_origin(figure.get().origin);
        return vm.call_method(target, "write", &[bytes]).map(drop);
    };
    write(
        vm,
        &figure,
        &if extension.is_some() && format == own { path.into() } else { format!("{stem}.{own}") },
        &output,
    )?;
    if is_png || !vm.artifacts.prefers_png {
        let count = figure.get().mark_count();
        let mut figure = figure.edit();
        if let Some(shown) =
            figure.shown_as.take().filter(|shown| figure.marks_delivered == Some(count) && shown != path)
        {
            vm.remove_artifact(&shown);
        }
        figure.marks_delivered = Some(count);
    }
    Ok(())
}
